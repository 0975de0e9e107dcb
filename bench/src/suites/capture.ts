import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { report } from "../report.ts";
import { CLPLAY, root, type Stage } from "../stage.ts";
import { inTurns, median, timed } from "../timing.ts";

const [SMALL, LARGE] = [4096, 256 * 2 ** 20];
const through = "command line";

export async function capture(stage: Stage): Promise<void> {
  const app = [join(stage.folder, "app"), stage.platform];
  execFileSync("gcc", [
    "-O2",
    join(root, "bench/src/suites/capture-app.c"),
    "-o",
    join(stage.folder, "app"),
    "-lOpenCL",
  ]);
  const capturing = [...CLPLAY, "capture", "-o", "saved", "--"];
  function afresh(...words: string[]): Promise<number> {
    rmSync(join(stage.folder, "saved"), { recursive: true, force: true });
    mkdirSync(join(stage.folder, "saved"));
    return stage.time(...words);
  }
  report({ what: "Capture, first use, which compiles the library", through, ours: await afresh(...capturing, "true") });

  const launchTimes = ([command = "", ...args]: string[]) =>
    execFileSync(command, [...args, "launches"], { env: stage.env, cwd: stage.folder, stdio: "pipe", encoding: "utf8" })
      .split(" ")
      .map(Number);
  const rounds = Array.from({ length: 5 }, () => [launchTimes([...capturing, ...app]), launchTimes(app)]);
  for (const [at, how] of ["waited for", "in batches of 100"].entries()) {
    const [ours = 0, plain = 0] = [0, 1].map((side) => median(rounds.map((round) => round[side]?.[at] ?? Number.NaN)));
    const what = `A launch that is not captured, ${how}`;
    report({
      what,
      through,
      unit: "µs",
      ours,
      baseline: ["without clplay", plain],
      target: { most: Number((plain * 1.1 + 5).toFixed(1)) },
    });
  }

  const [small, smallPlain, largePlain, saving, large] = await inTurns(
    3,
    () => afresh(...capturing, ...app, "update", `${SMALL}`),
    () => afresh(...app, "update", `${SMALL}`),
    () => afresh(...app, "update", `${LARGE}`),
    () => afresh(...app, "save", `${LARGE}`),
    () => afresh(...capturing, ...app, "update", `${LARGE}`),
  );
  report({
    what: "Capture a launch on 4 KiB, the whole command",
    through,
    ours: small,
    baseline: ["the application alone", smallPlain],
  });
  report({
    what: "Capture a launch on 256 MiB, the whole command",
    through,
    ours: large,
    baseline: ["the application, saving the buffer before and after", saving],
    target: { times: 2 },
  });
  report({
    what: "What those 256 MiB add to a capture",
    through,
    ours: large - largePlain - (small - smallPlain),
    baseline: ["reading and writing them, before and after", saving - largePlain],
    target: { times: 2 },
  });

  const { client } = await stage.serve("saved");
  const ours = await timed(() => client.call("opening", {}));
  report({ what: "Open that capture for the page", through: "socket", ours });
}
