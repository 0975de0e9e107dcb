import { darktable } from "../inputs.ts";
import { report } from "../report.ts";
import { CLPLAY, type Stage } from "../stage.ts";
import { inTurns, timed } from "../timing.ts";

export async function folder(stage: Stage): Promise<void> {
  const { files } = darktable();
  const oneByOne = async () => {
    for (const file of files) await stage.time(...stage.bareScript, file);
  };
  const [ours] = await inTurns(3, () => stage.time(...CLPLAY, "build", ...files));
  report({
    what: `Build, darktable's ${files.length} files`,
    through: "command line",
    ours,
    baseline: ["a bare script for each", await timed(oneByOne)],
    target: { times: 1 / 6 },
  });
}
