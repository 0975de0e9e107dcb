// Each way of looking at a kernel, through each interface and after an edit, against a run of the same.
import type { ClDocument } from "@clplay/protocol";
import type { Page } from "@playwright/test";
import { fromInput, inPage, statusIs } from "../browser.ts";
import { fresh } from "../inputs.ts";
import { type Row, report } from "../report.ts";
import { CLPLAY, POCL, type Stage } from "../stage.ts";
import { inTurns, timed } from "../timing.ts";

const SOURCE = `kernel void plain(global const float *in, global float *out) {
  int i = get_global_id(0), last = get_global_size(0) - 1;
  out[i] = (in[max(i - 1, 0)] + in[min(i + 1, last)]) / 2 + EDIT;
}
kernel void branching(global const float *in, global float *out) {
  int i = get_global_id(0), last = get_global_size(0) - 1;
  out[i] = ((i > 0 ? in[i - 1] : in[0]) + (i < last ? in[i + 1] : in[last])) / 2 + EDIT;
}
`;
const SIZES = { "1,024 elements": 1024, "4 million elements": 2 ** 22 };
const ROUNDS = 3;

const edited = (count: number): ClDocument => ({
  version: 1,
  main: "k.cl",
  files: { "k.cl": SOURCE },
  options: `-DEDIT=${fresh()}`,
  buffers: { in: { type: "float", count, init: { kind: "random" } }, out: { type: "float", count } },
  launches: [{ kernel: "plain", global: [count], args: [{ buffer: "in" }, { buffer: "out" }] }],
});

type Measures = Record<string, () => Promise<number>>;

/** The first is the run that the others are held against. */
async function reportAll(size: string, through: Row["through"], measures: Measures): Promise<number> {
  const [run = 0, ...others] = await inTurns(ROUNDS, ...Object.values(measures));
  for (const [at, name] of Object.keys(measures).slice(1).entries())
    report({ what: `${name}, ${size}`, through, ours: others[at] ?? 0, baseline: ["a run", run] });
  return run;
}

async function throughSocket(stage: Stage): Promise<void> {
  const { client, device } = await stage.agent();
  const variants = ["plain", "branching"].map((kernel) => ({ name: kernel, kernel }));
  await client.call("profile", { device, document: edited(1024) });
  for (const [size, count] of Object.entries(SIZES)) {
    const asking = (ask: (params: { device: string; document: ClDocument }) => Promise<object>) => () =>
      timed(async () => {
        const answer = await ask({ device, document: edited(count) });
        if ("ok" in answer && !answer.ok) throw new Error(JSON.stringify(answer));
      });
    await reportAll(size, "socket", {
      Run: asking((params) => client.call("run", params)),
      Check: asking((params) => client.call("run", { ...params, check: true })),
      Trace: asking((params) => client.call("record", { ...params, item: [500] })),
      Profile: asking((params) => client.call("profile", params)),
      "Compare two kernels": asking((params) => client.call("compareVariants", { ...params, variants })),
      "Machine code": asking((params) => client.call("asm", params)),
      Export: asking((params) => client.call("export", params)),
    });
  }
}

async function onCommandLine(stage: Stage): Promise<void> {
  for (const [size, count] of Object.entries(SIZES)) {
    const command =
      (verb: string, ...more: string[]) =>
      () =>
        stage.time(...CLPLAY, verb, stage.write("k.clplay.json", edited(count)), "-d", stage.platform, ...more);
    await reportAll(size, "command line", {
      Run: command("run"),
      Check: command("run", "--check"),
      Trace: command("trace", "--item", "500"),
      Profile: command("profile"),
      "Compare two kernels": command("compare"),
      "Machine code": command("asm"),
      Export: command("export", "-o", "main.c"),
    });
  }
}

async function inThePage(tab: Page, size: string): Promise<void> {
  const click = (role: "button" | "tab" | "menuitem", name: string) =>
    tab.getByRole(role, { name, exact: true }).click();
  const afterEdit = (measure: () => Promise<number>) => async () => {
    await tab.getByRole("textbox", { name: "Build options" }).fill(`-DEDIT=${fresh()}`);
    await statusIs(tab, "SUCCESS");
    return measure();
  };
  const pressing = (name: string, selector: string, text: string) => () =>
    fromInput(tab, { selector, text }, () => click("button", name));
  const [running, profiling] = [
    pressing("Run", ".under-times button", "Profile"),
    pressing("Profile", ".profile h3", "Profile"),
  ];
  const run = await reportAll(size, "page", {
    Run: afterEdit(running),
    Profile: afterEdit(profiling),
    "Profile again": () => running().then(profiling),
    Check: afterEdit(pressing("Check", ".output", "data races")),
    Export: afterEdit(async () => {
      await click("button", "Export");
      return timed(() => Promise.all([tab.waitForEvent("download"), click("menuitem", "C host program")]));
    }),
  });

  // These stay open and follow later edits, so each is timed once.
  const once: Measures = {
    async "Compare two kernels"() {
      await click("tab", "History");
      await click("button", "Compare kernels");
      const sight = { selector: '[aria-label="Comparison"]', text: "matches plain" };
      return fromInput(tab, sight, () => click("menuitem", "Against plain"));
    },
    async Trace() {
      await click("tab", "Trace");
      const field = tab.getByRole("textbox", { name: "Work-item or element" });
      await field.fill("500");
      return fromInput(tab, { selector: '[aria-label="Trace"]', text: "Work-item 500" }, () => field.press("Enter"));
    },
    "Machine code": () => fromInput(tab, { selector: ".code-panes", text: "plain" }, () => click("tab", "Binary")),
  };
  for (const [name, measure] of Object.entries(once))
    report({ what: `${name}, ${size}`, through: "page", ours: await afterEdit(measure)(), baseline: ["a run", run] });
}

export async function features(stage: Stage): Promise<void> {
  await throughSocket(stage);
  stage.stopAll();
  await onCommandLine(stage);
  for (const [size, count] of stage.platform === POCL ? Object.entries(SIZES) : []) {
    await inPage(stage, [stage.write("page.json", edited(count))], (tab) => inThePage(tab, size));
    stage.stopAll();
  }
}
