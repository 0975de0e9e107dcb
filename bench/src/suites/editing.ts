import { setTimeout as delay } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { fromInput, goToEndOfLine, inPage, paste, STATUS, statusIs, untilSeen } from "../browser.ts";
import { darktable, fresh, manyLines, smallKernel, withEdit } from "../inputs.ts";
import { report } from "../report.ts";
import type { Stage } from "../stage.ts";
import { inTurns } from "../timing.ts";
import { SETTLE_MS } from "./builds.ts";

const through = "page";
const MARKER = { selector: ".squiggly-error" };
const VERDICT = { selector: STATUS, text: "SUCCESS" };
const IDLE_MS = 400;

/** A statement that is open at the end of its first line, where the keys go. */
const PROBE = ["  float probe = 1; probe += probe", "  ;"];
const withProbe = (lines: string[], at: number) => lines.toSpliced(at, 0, ...PROBE).join("\n");
const SMALL = withProbe(["kernel void k(global float *out) {", "  out[get_global_id(0)] = probe;", "}"], 1);

/** Leaves a text that builds and that no cache has seen, ending as asked. */
async function prepare(page: Page, ending: string): Promise<void> {
  await page.keyboard.insertText(`+${fresh()}${ending}`);
  await page.keyboard.press("Escape");
  await statusIs(page, "SUCCESS");
  await page.locator(MARKER.selector).waitFor({ state: "detached" });
  await delay(IDLE_MS);
}

/** One letter makes a known name unknown. It also asks for completions, as any letter does. */
async function keyToMarker(page: Page): Promise<number> {
  await prepare(page, "*probe");
  const milliseconds = await fromInput(page, MARKER, () => page.keyboard.press("q"));
  await statusIs(page, "FAILED");
  await page.keyboard.press("Backspace");
  await statusIs(page, "SUCCESS");
  return milliseconds;
}

/** Each digit leaves a new text that builds. */
async function keysToVerdict(page: Page, keys: number): Promise<number> {
  await prepare(page, ".");
  return untilSeen(page, VERDICT, async (isLast) => {
    const startedAt = performance.now();
    for (let key = 0; key < keys; key++) {
      if (key === keys - 1) await isLast();
      await delay(Math.max(0, startedAt + key * 80 - performance.now()));
      await page.keyboard.press("1");
    }
  });
}

async function small(stage: Stage, page: Page) {
  const bare = stage.bare();
  const warmBuild = async () => (await bare("build", { source: smallKernel() })).milliseconds;
  await warmBuild();
  await goToEndOfLine(page, 2);
  const [marker, verdict, afterBurst, warm] = await inTurns(
    11,
    () => keyToMarker(page),
    () => keysToVerdict(page, 1),
    () => keysToVerdict(page, 20),
    warmBuild,
  );
  const baseline: [string, number] = ["warm `clBuildProgram`", warm];
  report({ what: "Key to marker, small", through, ours: marker, baseline, target: { times: 0.5 } });
  report({ what: "Key to verdict, small", through, ours: verdict, baseline, target: { times: 1.5 } });
  report({
    what: "Last of 20 keys, 80 ms apart, to verdict",
    through,
    ours: afterBurst,
    baseline,
    target: { times: 2.3 },
  });

  const slow = () =>
    withEdit(
      `#define M0(x) x = sin(x) + x;\n${[1, 2, 3, 4, 5].map((at) => `#define M${at}(x) ${`M${at - 1}(x) `.repeat(8)}\n`).join("")}kernel void slow(global float *o) { float x = *o; M5(x) *o = x; }`,
    );
  async function replaceSlow() {
    await (await paste(page, slow()))();
    await delay(200);
    const milliseconds = await fromInput(page, VERDICT, await paste(page, smallKernel()));
    await delay(SETTLE_MS);
    return milliseconds;
  }
  const [replaced] = await inTurns(3, replaceSlow);
  report({
    what: "Replacing a slow text, to verdict",
    through,
    ours: replaced,
    baseline: ["the slow build", (await bare("build", { source: slow() })).milliseconds],
    target: { times: 0.5 },
  });
}

async function large(stage: Stage) {
  const { basicText, folder, options } = darktable();
  const lines = basicText.split("\n");
  const middle = lines.findIndex((line, at) => at > lines.length / 2 && line.includes("get_global_id(0)")) + 1;
  const text = withProbe(lines, middle);
  const bare = stage.bare();
  const failingBuild = async () =>
    (await bare("buildOnNewContext", { source: text.replace("+= probe", `+= probe${fresh()}`), options })).milliseconds;
  await inPage(stage, [stage.write("basic.cl", text), "-I", folder], async (page) => {
    await goToEndOfLine(page, middle + 1);
    const [marker, failing, verdict] = await inTurns(
      9,
      () => keyToMarker(page),
      failingBuild,
      () => keysToVerdict(page, 1),
    );
    const warmHost = stage.bare();
    const [warm] = await inTurns(
      5,
      async () => (await warmHost("build", { source: withEdit(text), options })).milliseconds,
    );
    report({
      what: "Key to marker, middle of `basic.cl`",
      through,
      ours: marker,
      baseline: ["failing build, new context", failing],
      target: { times: 0.5 },
    });
    report({
      what: "Key to verdict, `basic.cl`",
      through,
      ours: verdict,
      baseline: ["warm `clBuildProgram`", warm],
      target: { times: 1.5 },
    });
  });
}

async function typeInLongFile(page: Page) {
  const typed = " + sum * probe - x[i] / (n + 1)".repeat(10).slice(0, 300);
  await goToEndOfLine(page, 5005);
  const tasks = await page.evaluateHandle(() => {
    const long: number[] = [];
    new PerformanceObserver((list) => long.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: "longtask",
    });
    return long;
  });
  await page.keyboard.type(typed, { delay: 80 });
  report({
    what: "Tasks over 50 ms while typing in 10,000 lines",
    through,
    ours: ((await tasks.evaluate(({ length }) => length)) * 100) / typed.length,
    unit: "in 100 keys",
    target: { most: 1 },
  });
}

export async function editing(stage: Stage): Promise<void> {
  await inPage(stage, [stage.write("small.cl", SMALL)], (page) => small(stage, page));
  stage.stopAll();
  await large(stage);
}

export const typing = (stage: Stage) =>
  inPage(stage, [stage.write("long.cl", withProbe(manyLines(10_000), 5004))], typeInLongFile);
