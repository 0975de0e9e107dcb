import { ClplayError } from "@clplay/protocol";
import { expect, test } from "vitest";
import { built, error, openPage, settle } from "./testing/fake-host.ts";

const ran = (more = {}) => ({
  ok: true,
  device: "gpu",
  runId: "r",
  diagnostics: [],
  buffers: {},
  launches: [],
  build: built(),
  ...more,
});

async function running(warnings = []) {
  const page = await openPage();
  await page.agent.last("build").answer(built({ diagnostics: warnings }));
  page.runs.run();
  await settle();
  return page;
}

test("a run shows its output as it comes, and then joins the history", async () => {
  const { agent, runs, jobs } = await running();
  for (const text of ["a", "b"]) agent.last("run").on.output({ text });
  expect(runs.get().running.output).toBe("ab");
  await agent.last("run").answer(ran());
  expect(runs.get()).toMatchObject({
    running: undefined,
    shown: { number: 1, device: { id: "gpu" } },
    history: [{ number: 1 }],
  });
  expect(jobs.get().running).toEqual([]);
  expect(agent.all("build")).toHaveLength(1);
});

test("a run counts as slow only after a moment, and not once it has ended", async () => {
  const { agent, runs } = await running();
  expect(runs.get().running.isSlow).toBeUndefined();
  await agent.last("run").answer(ran());
  await settle(1000);
  expect(runs.get().running).toBeUndefined();
  runs.run();
  await settle(100);
  expect(runs.get().running.isSlow).toBe(true);
});

test("a newer run cancels the one before, whose answer is dropped", async () => {
  const { agent, runs } = await running();
  runs.run();
  await settle();
  const [older, newer] = agent.all("run");
  expect([older.signal.aborted, newer.signal.aborted]).toEqual([true, false]);
  await newer.answer(ran({ runId: "new" }));
  await older.answer(ran({ runId: "old" }));
  expect(runs.get().history.map(({ result }) => result.runId)).toEqual(["new"]);
});

test("Cancel keeps what the kernel had printed", async () => {
  const { agent, runs, jobs } = await running();
  agent.last("run").on.output({ text: "so far" });
  jobs.cancelAll();
  expect(agent.last("run").signal.aborted).toBe(true);
  await agent.last("run").fail(new ClplayError("cancelled", "Stopped."));
  expect(runs.get()).toMatchObject({ running: undefined, ended: { reason: "Cancelled.", output: "so far" } });
});

test("a run's faults are marked beside the build's warnings, once each, until the text changes", async () => {
  const warning = error("unused", { severity: "warning", stage: "build" });
  const fault = error("race", { stage: "run" });
  const { agent, marks, type } = await running([warning]);
  await agent
    .last("run")
    .answer(ran({ ok: false, diagnostics: [warning, fault], build: built({ diagnostics: [warning] }) }));
  expect(marks.get().diagnostics).toEqual([warning, fault]);
  await type("second");
  expect(marks.get().diagnostics).toEqual([warning]);
});

test("a run on all devices is one request with the chosen device first, and Cancel keeps the rows that are done", async () => {
  const { agent, allDevices } = await openPage({ deviceId: "gpu" });
  allDevices.run();
  await settle();
  const { params, on, fail } = agent.last("runOnDevices");
  expect(params.devices).toEqual(["gpu", "cpu"]);
  on.result({ result: ran() });
  on.log({ device: "cpu", text: "building" });
  await fail(new ClplayError("cancelled", "Stopped."));
  expect(allDevices.get().rows.map(({ run, log, error }) => [run?.runId, log, error])).toEqual([
    ["r", "", undefined],
    [undefined, "building", "Cancelled."],
  ]);
});

test("another draft stops the run, and gets none of its results", async () => {
  const { agent, runs, open } = await running();
  await open();
  expect(agent.last("run").signal.aborted).toBe(true);
  await agent.last("run").answer(ran());
  expect(runs.get()).toMatchObject({ running: undefined, shown: undefined, history: [] });
});

test("an earlier run is shown without the latest one's animation", async () => {
  const { agent, runs } = await running();
  await agent.last("run").answer(ran());
  runs.run();
  await settle();
  agent.last("run").on.frame({ step: 0 });
  await agent.last("run").answer(ran());
  expect(runs.get().frames).toHaveLength(1);
  runs.show(runs.get().history[1]);
  expect(runs.get()).toMatchObject({ shown: { number: 1 }, frames: [] });
});

test("Draw as takes the place of a view that was chosen before it, and of no other", async () => {
  const { runs, drafts } = await openPage();
  const viewsAfter = (buffers) => {
    drafts.edit({ buffers });
    return Object.fromEntries(runs.get().chosenViews);
  };
  runs.set({ chosenViews: new Map(Object.entries({ a: "line", b: "line" })) });
  expect(viewsAfter({ a: { view: "heatmap" }, b: { count: 4 } })).toEqual({ a: "heatmap", b: "line" });
  runs.set({ chosenViews: new Map([["a", "scatter"]]) });
  expect(viewsAfter({ a: { view: "heatmap", count: 4 } })).toEqual({ a: "scatter" });
  expect(viewsAfter(undefined)).toEqual({});
});
