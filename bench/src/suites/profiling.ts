import { execFileSync } from "node:child_process";
import { fromInput, inPage, statusIs } from "../browser.ts";
import { fresh, smallKernel } from "../inputs.ts";
import { report } from "../report.ts";
import { CLPLAY, POCL, type Stage } from "../stage.ts";
import { inTurns, timed } from "../timing.ts";
import { twoBuffers } from "./runs.ts";
import { product, simulatedProduct, TILED } from "./watching.ts";

const small = () => twoBuffers(smallKernel(), 1024);

async function onCommandLine(stage: Stage): Promise<void> {
  for (const [name, document] of Object.entries({ small: small(), "a 512×512 product": product(512) })) {
    const path = stage.write("profiled.json", document);
    const command = (verb: string) => () => stage.time(...CLPLAY, verb, path);
    const [ours, run] = await inTurns(3, command("profile"), command("run"));
    report({ what: `Profile, ${name}`, through: "command line", ours, baseline: ["a run", run] });
  }
}

const inThePage = (stage: Stage) =>
  inPage(stage, [stage.write("page.json", small())], async (tab) => {
    await statusIs(tab, "SUCCESS");
    const press = (name: string, until: { selector: string; text: string }) =>
      fromInput(tab, until, () => tab.getByRole("button", { name, exact: true }).click());
    const [, ours] = await inTurns(
      5,
      () => press("Run", { selector: ".under-times button", text: "Profile" }),
      () => press("Profile", { selector: ".profile h3", text: "Profile" }),
    );
    report({ what: "Profile again, small", through: "page", ours });
  });

export async function profiling(stage: Stage): Promise<void> {
  const { client, device } = await stage.agent();
  const profile = (document: ReturnType<typeof small>, remeasure = false) =>
    timed(async () => {
      const { launches, diagnostics } = await client.call("profile", { device, document, values: 0, remeasure });
      if (!launches[0]?.isExact) throw new Error(JSON.stringify([launches[0]?.doubt, diagnostics]));
    });
  const document = small();
  await profile(document);
  const [measuring, known] = await inTurns(
    3,
    () => profile(document, true),
    () => profile(document),
  );
  report({ what: "Measuring the peaks", through: "socket", ours: measuring - known, target: { most: 2000 } });
  const n = stage.platform === POCL ? 512 : 2048;
  const [edited] = await inTurns(3, () => profile(product(n, TILED.replace("sum = 0", `sum = ${fresh()}`))));
  report({ what: `Profile of a ${n}×${n} product after an edit`, through: "socket", ours: edited });
  stage.stopAll();
  if (stage.platform !== POCL) return;
  await onCommandLine(stage);
  await inThePage(stage);
}

/** Command against command, on the same kernel, sizes and inputs. The peaks are known by the second round. */
export async function instructionCounts(stage: Stage): Promise<void> {
  const [ours] = await inTurns(5, () => stage.time(...CLPLAY, "profile", stage.write("product.json", product(512))));
  const theirs = await stage.time("oclgrind-kernel", "--inst-counts", simulatedProduct(stage, 512));
  report({
    what: "Profile of a 512×512 product",
    through: "command line",
    ours,
    baseline: ["`oclgrind-kernel --inst-counts`", theirs],
    target: { times: 1 / 50 },
  });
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
