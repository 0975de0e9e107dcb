import { kernelFolder } from "@clplay/csharp/testing";
import { report } from "../report.ts";
import { CLPLAY, type Stage } from "../stage.ts";
import { inTurns } from "../timing.ts";

export async function csharp(stage: Stage): Promise<void> {
  function importOf(count: number) {
    for (const [name, text] of Object.entries(kernelFolder(count))) stage.write(`cs-${count}/${name}`, text);
    return () => stage.time(...CLPLAY, "import", `cs-${count}`, "-o", `cl-${count}`);
  }
  const [startUp, few, many] = await inTurns(3, importOf(1), importOf(200), importOf(2000));
  report({
    what: "Import 2,000 C# kernels, less start-up",
    through: "command line",
    ours: many - startUp,
    baseline: ["200 kernels", few - startUp],
    target: { times: 12 },
  });
}
