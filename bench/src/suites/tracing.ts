import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type ClDocument, documentOf, messageOf } from "@clplay/protocol";
import type { Page } from "@playwright/test";
import { fromInput, inPage } from "../browser.ts";
import { darktable } from "../inputs.ts";
import { report } from "../report.ts";
import { root, type Stage } from "../stage.ts";
import { inTurns, timed } from "../timing.ts";
import { type Agent, agentsOn, kernelsOf, shared } from "../trials.ts";

const BLUR = `kernel void blur(global const float *in, global float *out, int side) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int dy = -2; dy <= 2; dy++)
    for (int dx = -2; dx <= 2; dx++)
      sum += in[clamp(y + dy, 0, side - 1) * side + clamp(x + dx, 0, side - 1)];
  out[y * side + x] = sum / 25;
}`;

const blur: ClDocument = {
  ...documentOf("blur.cl", BLUR),
  buffers: {
    in: { type: "float", shape: [1024, 1024], init: { kind: "random" } },
    out: { type: "float", shape: [1024, 1024], view: "heatmap" },
  },
  launches: [{ kernel: "blur", global: [1024, 1024], args: [{ name: "side", value: 1024 }] }],
};

const LONG = `kernel void k(global float *out) {
  float4 x = 1;
  for (int i = 0; i < 34000; i++)
    x = x * 0.999f + i;
  out[get_global_id(0)] = x.x;
}`;

function example(name: string): ClDocument {
  const read = (file: string) => readFileSync(join(root, "examples", file), "utf8");
  const document: ClDocument = JSON.parse(read(name));
  return { ...document, files: { [document.main]: read(document.main) } };
}

const BAR = '[aria-label="Trace"]';
let ids = 0;

async function typeItem(tab: Page, id: string, shown: string): Promise<number> {
  const field = tab.getByRole("textbox", { name: "Work-item or element" });
  await field.fill(id);
  return fromInput(tab, { selector: BAR, text: `Work-item ${shown}` }, () => field.press("Enter"));
}

async function longestTaskOfScrolling(tab: Page): Promise<number> {
  await tab.getByRole("tab", { name: "Trace" }).click();
  await typeItem(tab, "1", "1");
  await tab
    .locator(BAR)
    .getByText(/ of 102,/)
    .waitFor();
  const tasks = await tab.evaluateHandle(() => {
    const seen: number[] = [];
    new PerformanceObserver((list) => seen.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: "longtask",
    });
    return seen;
  });
  for (const view of ["Steps", "Iterations"]) {
    await tab.getByRole("tab", { name: view }).click();
    const list = tab.getByRole("region", { name: `All ${view.toLowerCase()}` });
    await list.hover();
    for (let turn = 0; turn < 40; turn++) await tab.mouse.wheel(0, 15_000).then(() => tab.waitForTimeout(20));
    for (const key of ["End", "PageUp", "F10", "F10", "Alt+PageDown", "Home"]) await list.press(key);
  }
  return Math.max(0, ...(await tasks.jsonValue()));
}

export async function tracing(stage: Stage): Promise<void> {
  const { client, device } = await stage.agent();
  const images = { ...example("blur.clplay.json"), defines: { SIDE: "1024", RADIUS: "4" } };
  let blurMs = 0;
  for (const [what, document, launch, buffer] of [
    ["the last of the blur example's three launches at 1,024×1,024", images, 2, "blurred"],
    ["a 1,024×1,024 blur", blur, 0, "out"],
  ] as const) {
    const { total, launches } = await client.call("run", { device, document, values: 0 });
    blurMs = (total ?? launches[0])?.medianMs ?? 0;
    const byId = () => timed(() => client.call("record", { device, document, launch, item: [++ids, 500] }));
    const byPixel = () =>
      timed(() => client.call("record", { device, document, element: { buffer, index: [++ids, 500] } }));
    await inTurns(1, byId, byPixel);
    const [id, pixel] = await inTurns(7, byId, byPixel);
    const baseline: [string, number] = ["the kernels' own time", blurMs];
    report({
      what: `Trace another work-item of ${what}`,
      through: "socket",
      ours: id,
      baseline,
      target: { more: 100 },
    });
    report({ what: "The same, by finding a pixel's writer", through: "socket", ours: pixel, baseline });
  }
  stage.stopAll();

  await inPage(stage, [stage.write("blur.json", blur)], async (tab) => {
    await tab.getByRole("tab", { name: "Trace" }).click();
    const another = () => typeItem(tab, `${++ids}, 500`, `(${ids}, 500)`);
    await inTurns(2, another);
    const [ours] = await inTurns(7, another);
    const what = "Trace another work-item of a 1,024×1,024 blur";
    report({ what, through: "page", ours, baseline: ["the kernel's own time", blurMs], target: { more: 100 } });
  });
  stage.stopAll();
  await inPage(stage, [stage.write("long.cl", LONG)], async (tab) => {
    const ours = await longestTaskOfScrolling(tab);
    report({
      what: "Longest task past 50 ms, while 102,000 steps scroll",
      through: "page",
      ours,
      target: { most: 50 },
    });
  });
}

/** Traces the writer of an element that a run has changed, or else the first work-item. */
async function traceFactsOf(document: ClDocument, { client, device }: Agent) {
  const { runId, buffers } = await client.call("run", { device, document, values: 0, repeats: 0 });
  const [buffer, changed] = Object.entries(buffers).findLast(([, { changed }]) => changed === "values") ?? [];
  const element = buffer && changed ? { buffer, index: [Math.floor(changed.count * 0.53)] } : undefined;
  const record = (choice: object) => client.call("record", { device, document, runId, ...choice });
  const name = `${document.main} ${document.launches?.[0]?.kernel}`;
  try {
    const traced = await record({ element }).catch((error) =>
      /^No work-item/.test(error.message) ? record({}) : Promise.reject(error),
    );
    const told = traced.diagnostics.map(({ message }) => message);
    if (told.length > 0) console.log(name, told);
    const isHeld = traced.element !== undefined && !told.some((text) => text.startsWith("Other work-items"));
    return { traced: true, "held against the run": isHeld, "to the last bit": isHeld && told.length === 0 };
  } catch (error) {
    console.log(name, messageOf(error));
    return {};
  }
}

export async function tracesTrial(stage: Stage): Promise<void> {
  const agents = await agentsOn(stage);
  const { folder, files } = darktable();
  const bodies = {
    examples: readdirSync(join(root, "examples"))
      .filter((name) => name.endsWith(".json"))
      .map(example),
    darktable: (await shared(agents, files, (file, agent) => kernelsOf(basename(file), folder, agent))).flat(),
  };
  for (const [name, documents] of Object.entries(bodies)) {
    const counts: Record<string, number> = { kernels: documents.length };
    for (const facts of await shared(agents, documents, traceFactsOf))
      for (const [fact, holds] of Object.entries(facts)) counts[fact] = (counts[fact] ?? 0) + Number(holds);
    console.log(name, counts);
  }
}
