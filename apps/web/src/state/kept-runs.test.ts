import { documentOf } from "@clplay/protocol";
import { expect, test } from "vitest";
import { built, openPage, settle } from "./testing/fake-host.ts";

const RESULT = {
  device: "elsewhere",
  ok: true,
  verdict: "unchecked",
  checks: [],
  output: "",
  diagnostics: [],
  launches: [],
  buffers: {},
  build: built({ file: "k.cl", device: "elsewhere", status: 0, options: "" }),
};

const withData = (letter) => ({
  ...documentOf("k.cl", "first"),
  files: { "k.cl": "first", "x.bin": { base64: letter.repeat(60_000) } },
});

/** A tab whose `open` is a reload. Its storage holds texts, as the browser's does. */
function tab() {
  const texts = new Map();
  const host = {
    readSetting: (key, schema) => schema.safeParse(JSON.parse(texts.get(key) ?? "null")).data,
    writeSetting: (key, value) => texts.set(key, JSON.stringify(value)),
  };
  return { texts, open: (draft) => openPage({ id: "mine", ...draft }, host) };
}

async function run(page, text, more = {}) {
  await page.type(text);
  page.runs.run();
  await settle();
  await page.agent.last("build").answer(built());
  await page.agent.last("run").answer({ ...RESULT, runId: text, ...more });
}

const numbers = ({ runs }) => runs.get().history.map(({ number }) => number);

test("History and the pin come back for the same work, each run with its own text and data, and go on counting", async () => {
  const { open, texts } = tab();
  const before = await open({ document: withData("A") });
  for (const text of ["one", "two"]) await run(before, text);
  before.runs.set({ pinned: before.runs.get().history[1] });
  before.keptRuns.flush();
  expect(texts.get("clplay.runs").length).toBeLessThan(5000);
  expect(JSON.stringify([...before.stored.values()])).not.toContain("runId");

  expect(numbers(await open({ id: "other" }))).toEqual([]);
  expect((await open({ document: withData("B") })).runs.get()).toMatchObject({ history: [], lost: 2 });
  const after = await open({ document: withData("A") });
  const { history, pinned } = after.runs.get();
  expect(history.map(({ document }) => document)).toEqual(before.runs.get().history.map(({ document }) => document));
  expect(pinned).toBe(history[1]);
  expect(pinned).toMatchObject({ result: { runId: "one" }, isRestored: true });
  await run(after, "three");
  expect(numbers(after)).toEqual([3, 2, 1]);
});

test("where not all fit, the pinned run and the newest stay, and the rest are counted", async () => {
  const { open, texts } = tab();
  const before = await open();
  for (const text of ["a", "b", "c", "d"]) await run(before, text, { output: text.repeat(900_000) });
  before.runs.set({ pinned: before.runs.get().history[3] });
  await settle(1000);
  expect(texts.get("clplay.runs").length).toBeLessThan(2_001_000);
  const after = await open();
  expect([numbers(after), after.runs.get().lost]).toEqual([[4, 1], 2]);
});

test.each([{ runs: 7 }, { contents: [] }])("work opens though the record has %j", async (damage) => {
  const { open, texts } = tab();
  await run(await open(), "one");
  await settle(1000);
  texts.set("clplay.runs", JSON.stringify({ ...JSON.parse(texts.get("clplay.runs")), ...damage }));
  const after = await open();
  expect([numbers(after), after.stored.get("mine").document.main]).toEqual([[], "k.cl"]);
});
