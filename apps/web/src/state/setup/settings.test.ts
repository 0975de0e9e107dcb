import { decodeLink } from "@clplay/protocol";
import { expect, test } from "vitest";
import { diskTextOf } from "../disk/texts.ts";
import { checkDraft } from "../drafts/draft.ts";
import { likelyBuffer } from "../likely-buffer.ts";
import { built, openPage, settle } from "../testing/fake-host.ts";
import { SetupEditor } from "./editor.ts";
import { keptSettings } from "./kept.ts";

const pointer = (name, type = "float*") => ({ name, type, space: "global", const: name === "in" });
const kernel = (name, ...more) => ({
  name,
  parameters: [pointer("in"), pointer("out"), { name: "n", type: "uint", space: "private" }, ...more],
});
const sourceOf = (kernels) =>
  kernels.map(({ name, parameters }) => `kernel void ${name}(${parameters.length}) {}`).join("\n");
const [IN, OUT] = ["in", "out"].map((name) => ({ name, buffer: name }));
const CSV = { kind: "file", file: "a.csv" };
const DATA = { base64: btoa("1,2,3") };

async function pageWith(...kernels) {
  let link = "";
  const page = await openPage({}, { address: () => new URL("http://localhost"), copy: async (text) => (link = text) });
  async function rebuild(...others) {
    await page.type(sourceOf(others));
    page.builds.build();
    await page.agent.last("build").answer(built({ kernels: others }));
  }
  await rebuild(...kernels);
  const editor = () => new SetupEditor(page.drafts, page.builds.get().kernels);
  const kept = () => keptSettings(page.drafts, page.builds.get().kernels);
  return {
    ...page,
    editor,
    kept,
    keptTexts: () => kept().map(({ text }) => text),
    setup() {
      const { buffers = {}, launches = [], steps, files } = page.drafts.document();
      return { buffers, launches, steps, files: Object.keys(files) };
    },
    loadCsv(at = 0) {
      page.drafts.edit({ files: { ...page.drafts.document().files, "a.csv": DATA } });
      editor().setBuffer(at, IN, { init: CSV });
    },
    rebuild,
    async shared() {
      await page.sharing.share();
      return decodeLink(link);
    },
  };
}

test("the document holds only what was set, and nothing once that is reset", async () => {
  const { editor, setup } = await pageWith(kernel("k"));
  editor().setBuffer(0, IN, { view: "line" });
  editor().setBuffer(0, OUT, { init: { kind: "random" } });
  editor().setArgument(0, "n", { value: 5 });
  editor().setLaunch(0, { offset: [4] });
  expect(setup()).toMatchObject({ launches: [{ kernel: "k", offset: [4], args: [IN, OUT, { name: "n", value: 5 }] }] });
  expect(setup().buffers).toEqual({ in: { view: "line", propose: true }, out: { init: { kind: "random" } } });
  editor().setBuffer(0, IN, { view: undefined });
  editor().setBuffer(0, OUT, { init: undefined });
  editor().setArgument(0, "n");
  editor().setLaunch(0, { offset: undefined });
  expect([setup().buffers, setup().launches]).toStrictEqual([{}, [{ kernel: "k" }]]);
});

test("a value or a type that the parameter cannot take is refused, and nothing changes", async () => {
  const { editor, setup, loadCsv } = await pageWith(kernel("k"));
  loadCsv();
  const before = setup();
  expect(() => editor().setArgument(0, "n", { value: 2.5 })).toThrow("not a whole number");
  expect(() => editor().setArgument(0, "n", { value: -1 })).toThrow("out of range for uint");
  expect(() => editor().setBuffer(0, IN, { type: "int" })).toThrow("would misread int");
  expect(setup()).toEqual(before);
  editor().setBuffer(0, IN, { type: "float2" });
  expect(setup().buffers.in).toEqual({ init: CSV, type: "float2" });
});

test("a buffer between two launches stays open, and a renamed one leaves nothing behind", async () => {
  const { editor, setup, loadCsv, keptTexts } = await pageWith(kernel("a"), kernel("b"));
  editor().launchKernel(1, "b");
  loadCsv();
  editor().passBuffer(0, OUT, "mid");
  editor().passBuffer(1, IN, "mid");
  expect(setup().buffers).toEqual({ in: { init: CSV }, mid: { propose: true } });
  editor().setBuffer(1, OUT, { expect: { reference: [{ kernel: "a", args: [IN] }] } });
  editor().passBuffer(0, IN, "data");
  editor().passBuffer(1, OUT, "result");
  expect(setup().buffers).toEqual({
    data: { init: CSV },
    mid: { propose: true },
    result: { propose: true, expect: { reference: [{ kernel: "a", args: [{ name: "in", buffer: "data" }] }] } },
  });
  editor().setArgument({ checks: "result", at: 0 }, "n", { value: 9 });
  expect(setup().buffers.result.expect.reference[0].args[1]).toEqual({ name: "n", value: 9 });
  expect(keptTexts()).toEqual([]);
});

test("another kernel starts afresh, and the first one's settings are stored, stay out of links and come back", async () => {
  const { editor, setup, loadCsv, drafts, shared, keptTexts } = await pageWith(kernel("a"), kernel("b"));
  loadCsv();
  editor().setBuffer(0, OUT, { expect: { values: [777] } });
  const before = setup();
  editor().launchKernel(0, "b");
  expect(setup()).toEqual({ buffers: {}, launches: [{ kernel: "b" }], files: ["k.cl", "a.csv"] });
  expect(keptTexts()).toEqual(["What was set for a comes back when that is launched."]);
  expect(JSON.stringify(await shared())).not.toMatch(/777|a\.csv/);
  drafts.set({ draft: checkDraft(JSON.parse(JSON.stringify(drafts.current()))) });
  editor().launchKernel(0, "a");
  expect([setup(), keptTexts()]).toEqual([before, []]);
});

test("settings and their history follow a renamed kernel and a renamed reference, also into a run that began before", async () => {
  const { editor, setup, rebuild, settings, type, runs, agent } = await pageWith(kernel("k"), kernel("ref"));
  editor().setBuffer(0, OUT, { expect: { reference: [{ kernel: "ref" }] } });
  editor().setArgument(0, "n", { value: 5 });
  await rebuild(kernel("k"), kernel("slow"));
  await type(sourceOf([kernel("fast"), kernel("slow")]));
  runs.run();
  await settle();
  await agent.last("build").answer(built({ kernels: [kernel("fast"), kernel("slow")] }));
  const renamed = { launches: [{ kernel: "fast" }], buffers: { out: { expect: { reference: [{ kernel: "slow" }] } } } };
  expect(agent.last("run").params.document).toMatchObject(renamed);
  settings.undo();
  expect(setup()).toMatchObject(renamed);
  expect(setup().launches[0].args).toEqual([OUT]);
});

test("a replaced program's settings come back with it, or can be given to the new one", async () => {
  const { editor, setup, loadCsv, rebuild, shared, kept } = await pageWith(kernel("k"));
  const other = kernel("other", pointer("more"));
  loadCsv();
  editor().setSteps(3);
  const before = setup();
  await rebuild(other);
  expect(JSON.stringify(await shared())).not.toContain("a.csv");
  editor().setLaunch(0, { global: [8] });
  expect(setup()).toMatchObject({ buffers: {}, launches: [{ kernel: "other", global: [8] }], steps: undefined });
  await rebuild(kernel("k"));
  expect(setup()).toEqual(before);
  await rebuild(other);
  expect(setup().launches).toEqual([{ kernel: "other", global: [8] }]);
  await rebuild(kernel("third"));
  kept()[0].giveTo("third");
  kept()[0].forget();
  expect([setup(), kept()]).toEqual([
    { buffers: {}, launches: [{ kernel: "third", global: [8] }], files: ["k.cl"] },
    [],
  ]);
});

test("what a changed signature or a NULL has no use for outlasts other edits, in sight", async () => {
  const { editor, setup, loadCsv, rebuild, keptTexts } = await pageWith(kernel("k"));
  loadCsv();
  editor().setArgument(0, "n", { value: 5 });
  await rebuild({ name: "k", parameters: [pointer("in")] });
  editor().setArgument(0, "in", { buffer: null });
  expect(keptTexts()).toEqual([expect.stringContaining("n of k is not used"), "No launch takes the buffer in."]);
  editor().setArgument(0, "in");
  await rebuild(kernel("k"));
  expect([setup().buffers, setup().launches[0].args, keptTexts()]).toEqual([
    { in: { init: CSV } },
    [{ name: "n", value: 5 }],
    [],
  ]);
});

test("a pointer's offset outlasts a NULL", async () => {
  const { editor, setup } = await pageWith(kernel("k"));
  editor().setBuffer(0, IN, {}, { offset: 32 });
  for (const [back, buffer] of [
    [() => editor().setNull(0, "in", false), "in"],
    [() => editor().passBuffer(0, IN, "x"), "x"],
  ]) {
    editor().setNull(0, "in", true);
    expect(setup().launches[0].args[0].buffer).toBeNull();
    back();
    expect(setup().launches[0].args).toEqual([{ name: "in", buffer, offset: 32 }]);
  }
});

test("each edit can be undone and redone, with its data file, and the source is left alone", async () => {
  const { editor, setup, loadCsv, settings, drafts, type, open } = await pageWith(kernel("a"), kernel("b"));
  const edits = [
    () => loadCsv(),
    () => editor().launchKernel(0, "b"),
    () => editor().launchKernel(1, "a"),
    () => editor().setBuffer(1, IN, { init: { kind: "ramp" } }),
    () => editor().resetAll(),
  ];
  const states = [setup()];
  for (const edit of edits) {
    edit();
    states.push(setup());
  }
  expect(states.at(-1).files).toEqual(["k.cl"]);
  await type("newer");
  for (const state of states.toReversed().slice(1)) {
    settings.undo();
    expect(setup()).toEqual(state);
  }
  for (const state of states.slice(1)) {
    settings.redo();
    expect(setup()).toEqual(state);
  }
  expect(drafts.document().files["k.cl"]).toBe("newer");
  await open();
  expect(settings.get().past).toEqual([]);
});

test("a document on disk is saved in the format that a partly set buffer needs, and then counts as saved", async () => {
  const { editor, drafts } = await pageWith(kernel("k"));
  const savedOver = (text) => diskTextOf({ ...drafts.current(), disk: { documentFile: "d", known: { d: text } } }, "d");
  const old = JSON.stringify(drafts.document());
  editor().setBuffer(0, IN, { view: "line" });
  const saved = savedOver(old);
  expect([JSON.parse(saved).version, savedOver(saved)]).toEqual([2, saved]);
});

test("Output opens on what was written last", () => {
  const resultOf = (changed) =>
    Object.fromEntries(
      [..."abc"].map((name) => [name, { writable: true, changed: changed.includes(name) ? "values" : "nothing" }]),
    );
  const launchesOf = (...passed) => passed.map((names) => ({ args: [...names].map((buffer) => ({ buffer })) }));
  expect(likelyBuffer(resultOf("c"), launchesOf("abc"))[0]).toBe("c");
  expect(likelyBuffer(resultOf("a"), launchesOf("abc"))[0]).toBe("a");
  expect(likelyBuffer(resultOf("bc"), launchesOf("ac", "cb"))[0]).toBe("b");
});
