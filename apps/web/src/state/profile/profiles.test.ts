import { expect, test } from "vitest";
import { built, openPage, settle } from "../testing/fake-host.ts";
import { companionsOf } from "./profiles.ts";
import { rooflineOf } from "./roofline.ts";

const counts = { kernel: "k", steps: 1, flops: 2e6, bytesRead: 3e6, bytesWritten: 1e6, isExact: true };
const ran = (medianMs, more = {}) => ({
  ...{ ok: true, device: "gpu", runId: "r", diagnostics: [], buffers: {}, build: built() },
  launches: [{ kernel: "k", medianMs, count: 3 }],
  ...more,
});
const line = (executions) => ({ file: "k.cl", line: 1, executions, flops: 0, bytesBySpace: {}, accesses: [] });
const profiled = ran(1, {
  model: { lanes: 32 },
  launches: [1, 2].map((medianMs) => ({ ...counts, medianMs, advice: [], lines: [line(medianMs * 100)] })),
});

async function pageAfter(...results) {
  const page = await openPage();
  await page.agent.last("build").answer(built());
  for (const result of results) {
    if (result.model) page.profiles.start();
    else page.runs.run();
    await settle();
    await page.agent.last(result.model ? "profile" : "run").answer(result);
  }
  return page;
}

test("the lines show the slowest launch or the chosen one, until the text changes", async () => {
  const { overlay, profiles, type } = await pageAfter(profiled);
  const labels = () => overlay.get().notes.flatMap((note) => note.labels.map(({ text }) => text));
  expect(labels()).toEqual(["200×"]);
  profiles.choose(0);
  expect(labels()).toEqual(["100×"]);
  profiles.close();
  expect([labels(), profiles.get().isClosed]).toEqual([[], true]);
  profiles.reopen();
  expect([labels(), profiles.get().isClosed]).toEqual([["100×"], false]);
  await type("other");
  profiles.showLines();
  expect(labels()).toEqual([]);
});

test("the roofline leaves out another kernel's run, unless that is pinned", async () => {
  const { runs } = await pageAfter(ran(1), ran(1, { launches: [{ kernel: "other", medianMs: 1 }] }), profiled);
  const { shown, history } = runs.get();
  const numbers = (pinned) => companionsOf(shown, { history, pinned }).map(({ number }) => number);
  expect([numbers(undefined), numbers(history[1])]).toEqual([[1], [2, 1]]);
});

test("an earlier run of the very same has the profile's counts, and is not counted again", async () => {
  const { profiles } = await pageAfter(ran(1), profiled);
  expect([...profiles.get().counted.values()]).toEqual([profiled.launches]);
});

test("earlier runs are counted for the roofline if they are quick and still the same, and a new run soon stops that", async () => {
  const { agent, profiles, runs } = await pageAfter(ran(1), ran(2), ran(5000), ran(4), { ...profiled, setup: {} });
  await agent.last("count").answer({ buildId: "b", launches: [counts] });
  await agent.last("count").answer({ buildId: "changed", launches: [counts] });
  const { counted } = profiles.get();
  expect([...counted].map(([run, own]) => [run.number, own.length])).toEqual([
    [4, 1],
    [2, 0],
  ]);
  runs.run();
  await settle();
  expect(agent.last("count").signal.aborted).toBe(false);
  await settle(1000);
  expect(agent.last("count").signal.aborted).toBe(true);

  const [[run, own]] = counted;
  const peaks = { gigabytesPerSecond: 10, gigaflopsPerSecond: 100, launchMs: 0.01 };
  const plot = (some) => rooflineOf([{ run, counts: some, role: "shown" }], 0, peaks);
  expect(plot(own)).toMatchObject({ top: 100, points: [{ x: 0.5, y: 0.5, role: "chosen" }] });
  expect(plot([{ ...counts, flops: 0 }])).toMatchObject({ top: 10, points: [{ x: 4e6, y: 1 }] });
});
