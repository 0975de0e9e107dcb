import { execFileSync } from "node:child_process";
import { fresh, smallKernel } from "../inputs.ts";
import { report } from "../report.ts";
import { CLPLAY, POCL, type Stage } from "../stage.ts";
import { inTurns, timed } from "../timing.ts";
import { twoBuffers } from "./runs.ts";
import { product, simulatedProduct, TILED } from "./watching.ts";

const small = () => twoBuffers(smallKernel(), 1024);

const edited = (n: number) => product(n, TILED.replace("sum = 0", `sum = ${fresh()}`));

async function profiler(stage: Stage) {
  const { client, device } = await stage.agent();
  return (document: ReturnType<typeof small>, remeasure = false) =>
    timed(async () => {
      const { launches, diagnostics } = await client.call("profile", { device, document, values: 0, remeasure });
      if (!launches[0]?.isExact) throw new Error(JSON.stringify([launches[0]?.doubt, diagnostics]));
    });
}

export async function profiling(stage: Stage): Promise<void> {
  const profile = await profiler(stage);
  const document = small();
  await profile(document);
  const [measuring, known] = await inTurns(
    3,
    () => profile(document, true),
    () => profile(document),
  );
  report({ what: "Measuring the peaks", through: "socket", ours: measuring - known, target: { most: 2000 } });
  const n = stage.platform === POCL ? 512 : 2048;
  const [ours] = await inTurns(3, () => profile(edited(n)));
  report({ what: `Profile of a ${n}×${n} product after an edit`, through: "socket", ours });
}

/** On the same kernel, sizes and inputs. The peaks are known by the second round, and no program has been built before. */
export async function instructionCounts(stage: Stage): Promise<void> {
  const [command] = await inTurns(5, () => stage.time(...CLPLAY, "profile", stage.write("product.json", edited(512))));
  const profile = await profiler(stage);
  await profile(small());
  const [socket] = await inTurns(5, () => profile(edited(512)));
  stage.stopAll();
  const theirs = await stage.time("oclgrind-kernel", "--inst-counts", simulatedProduct(stage, 512));
  for (const [through, ours] of [
    ["socket", socket],
    ["command line", command],
  ] as const) {
    const baseline: [string, number] = ["`oclgrind-kernel --inst-counts`", theirs];
    report({ what: "Profile of a 512×512 product", through, ours, baseline, target: { times: 1 / 50 } });
  }
}

/** Against the best of clpeak's vector widths. It needs `clpeak` on the PATH. */
export async function clpeak(stage: Stage): Promise<void> {
  const { client, device } = await stage.agent();
  const { peaks } = await client.call("profile", { device, document: small(), remeasure: true });
  const flags = ["--use-event-timer", "--global-bandwidth", "--compute-sp"];
  const output = execFileSync("clpeak", flags, { env: stage.env, encoding: "utf8" });
  const own = output.split("Platform: ").find((part) => part.split("\n")[0]?.includes(stage.platform)) ?? "";
  for (const [what, heading, unit, ours = 0] of [
    ["Peak bandwidth", "Global memory bandwidth", "GB/s", peaks?.gigabytesPerSecond],
    ["Arithmetic peak", "Single-precision compute", "GFLOP/s", peaks?.gigaflopsPerSecond],
  ] as const) {
    const section = own.split("\n\n").find((part) => part.includes(heading)) ?? "";
    const best = Math.max(...[...section.matchAll(/float\d*\s*: ([\d.]+)/g)].map(([, rate]) => Number(rate)));
    report({ what, through: "socket", ours, unit, baseline: ["`clpeak`", best], target: { leastTimes: 0.85 } });
  }
}
