import { ClplayError } from "@clplay/protocol";
import { expect, test } from "vitest";
import { built, openPage, settle } from "../testing/fake-host.ts";

/** A kernel of one line, which sets `x`. */
const recordOf = (item, x = 7) => ({
  ...{ item, launch: 0, step: 0, diagnostics: [], setup: { buffers: {}, launches: [] }, elementSizes: [] },
  table: {
    ...{ functions: ["k"], loops: [], variables: [], objects: [], slots: 1 },
    statements: [{ file: "k.cl", line: 1, lines: [1], loops: [], function: 0 }],
    sites: [{ kind: "set", name: "x", slot: 0, statement: 0, shape: { kind: "number", scalar: "int", size: 4 } }],
  },
  bytes: new Uint8Array(Uint32Array.of(0, 1, x, 0).buffer),
});

const labelsOf = ({ overlay }) => overlay.get().notes.flatMap(({ labels }) => labels.map(({ text }) => text));

async function traced(draft) {
  const page = await openPage(draft);
  page.tracing.trace({ element: { buffer: "out", index: [3] } });
  await settle();
  await page.agent.last("record").answer(recordOf([5]));
  return page;
}

async function typeAndBuild(page, text) {
  await page.type(text);
  await settle(2000);
  for (const request of page.agent.all("build")) await request.answer(built());
  await settle(2000);
  await page.agent.last("build").answer(built());
}

test("an edit hides the values and runs nothing, and Run traces the same work-item again", async () => {
  const page = await traced();
  expect(labelsOf(page)).toEqual(["x = 7"]);
  await typeAndBuild(page, "second");
  expect([labelsOf(page), page.agent.all("record").length]).toEqual([[], 1]);
  page.runs.run();
  await settle();
  await page.agent.last("run").answer({ diagnostics: [], build: built() });
  const { params, answer } = page.agent.last("record");
  expect([params.item, params.element, params.document.files]).toEqual([[5], undefined, { "k.cl": "second" }]);
  await answer(recordOf([5], 8));
  expect(labelsOf(page)).toEqual(["x = 8"]);
});

test("Profile takes the lines from an open trace, and Run gives them back", async () => {
  const { agent, overlay, profiles, runs } = await traced();
  const ran = { diagnostics: [], build: built(), buffers: {} };
  const launch = { kernel: "k", steps: 1, medianMs: 1, advice: [], lines: [] };
  await agent.last("build").answer(built());
  profiles.start();
  await settle();
  await agent.last("profile").answer({ ...ran, model: { lanes: 32 }, launches: [launch] });
  expect([overlay.get().shown, agent.all("record").length]).toEqual(["profile", 1]);
  runs.run();
  await settle();
  await agent.last("run").answer(ran);
  await agent.last("record").answer(recordOf([5], 8));
  expect(labelsOf({ overlay })).toEqual(["x = 8"]);
});

test("once turned on, edits are traced one at a time, and a failure is not tried again", async () => {
  const page = await traced();
  await page.tracing.setLive(true);
  for (const text of ["second", "third", "fourth"]) await typeAndBuild(page, text);
  await page.agent.last("record").answer(recordOf([5], 8));
  expect(labelsOf(page)).toEqual([]);
  await page.agent.last("record").fail(new ClplayError("failed", "No."));
  await settle(2000);
  expect(page.agent.all("record").map(({ params }) => params.document.files["k.cl"])).toEqual([
    "first",
    "second",
    "fourth",
  ]);
  expect(page.tracing.get()).toMatchObject({ error: "No.", isBusy: false });
});

test("another document starts with no trace, and is not traced as it is typed", async () => {
  const page = await traced();
  await page.tracing.setLive(true);
  await page.open({ consent: "build" });
  await typeAndBuild(page, "a stranger's");
  expect([page.tracing.get().isLive, page.tracing.get().choice, page.agent.all("record").length]).toEqual([
    false,
    undefined,
    1,
  ]);
});
