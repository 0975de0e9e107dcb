import { darktable } from "../inputs.ts";
import { report } from "../report.ts";
import { CLPLAY, type Stage } from "../stage.ts";
import { median } from "../timing.ts";

export async function folder(stage: Stage): Promise<void> {
  const { files } = darktable();
  const oursEachTime = [];
  let bare = 0;
  // clplay's turns lie among the bare script's, so that a slow spell of the machine falls on both.
  for (const [at, file] of files.entries()) {
    if (at % 12 === 6) oursEachTime.push(await stage.time(...CLPLAY, "build", ...files));
    bare += await stage.time(...stage.bareScript, file);
  }
  report({
    what: `Build, darktable's ${files.length} files`,
    through: "command line",
    ours: median(oursEachTime),
    baseline: ["a bare script for each", bare],
    target: { times: 1 / 6 },
  });
}
