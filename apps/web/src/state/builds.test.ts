import { ClplayError } from "@clplay/protocol";
import { expect, test } from "vitest";
import { built, error, openPage, settle } from "./testing/fake-host.ts";

test("clangd's errors show first, and the driver's replace them", async () => {
  const { agent, marks, builds } = await openPage();
  await agent.last("analyze").answer({ diagnostics: [error("guess")] });
  expect(marks.get()).toEqual({ diagnostics: [error("guess")], isProvisional: true });
  expect(builds.verdict()).toBeUndefined();
  await agent.last("build").answer(built({ ok: false, diagnostics: [error("sure")] }));
  expect(marks.get()).toEqual({ diagnostics: [error("sure")], isProvisional: false });
});

test("a late answer of clangd does not replace the driver's", async () => {
  const { agent, marks } = await openPage();
  await agent.last("build").answer(built());
  await agent.last("analyze").answer({ diagnostics: [error("guess")] });
  expect(marks.get()).toEqual({ diagnostics: [], isProvisional: false });
});

test("answers about an older text are dropped, and its build is not cancelled", async () => {
  const { agent, builds, marks, type } = await openPage();
  const [oldBuild, oldAnalysis] = [agent.last("build"), agent.last("analyze")];
  await type("second");
  expect(agent.last("build").params.document.files["k.cl"]).toBe("second");
  expect(oldBuild.signal.aborted).toBe(false);
  oldBuild.on.log({ text: "old" });
  await oldBuild.answer(built({ diagnostics: [error("old")] }));
  await oldAnalysis.answer({ diagnostics: [error("old")] });
  expect(builds.get()).toMatchObject({ attempt: { state: "building" }, log: "" });
  expect(marks.get().diagnostics).toEqual([]);
});

test("with live builds off, an edit asks nothing and ends the verdict", async () => {
  const { agent, builds, preferences, type } = await openPage();
  await agent.last("build").answer(built());
  expect(builds.verdict().ok).toBe(true);
  preferences.set({ buildsAsYouType: false });
  await type("second");
  await settle(1000);
  expect(builds.verdict()).toBeUndefined();
  expect(agent.all("build")).toHaveLength(1);
});

test("another device builds again, and other launches do not", async () => {
  const { agent, drafts, devices } = await openPage({ deviceId: "gpu" });
  drafts.edit({ launches: [{ kernel: "k" }] });
  await settle(1000);
  devices.select("cpu");
  await settle(1000);
  expect(agent.all("build").map(({ params }) => params.device)).toEqual(["gpu", "cpu"]);
});

test("a crash of clangd is told until it answers again, and the driver goes on", async () => {
  const { agent, builds, messages, type } = await openPage();
  await agent.last("analyze").fail(new ClplayError("failed", "clangd crashed."));
  await agent.last("build").answer(built());
  expect(builds.get().clangdFailure).toBe("clangd crashed.");
  expect(builds.verdict().ok).toBe(true);
  expect(messages.get().notices).toEqual([]);
  await type("second");
  await agent.last("analyze").answer({ diagnostics: [] });
  expect(builds.get().clangdFailure).toBeUndefined();
});

test("a new agent is asked for the build again", async () => {
  const { agent, builds, connection } = await openPage();
  await agent.last("build").answer(built());
  agent.hangUp();
  await settle();
  expect(connection.get().status).toBe("gone");
  await settle(1000);
  expect(builds.verdict()).toBeUndefined();
  expect(agent.all("build")).toHaveLength(2);
});

test("the last answer stands while the next is on its way, and not for a text that nobody can check", async () => {
  const { agent, builds, devices, type } = await openPage();
  expect(builds.age()).toBe("none");
  await agent.last("build").answer(built());
  await type("second");
  expect(builds.age()).toBe("present");
  await agent.last("build").answer(built());
  agent.hangUp();
  await settle();
  expect(builds.age()).toBe("present");
  await type("broken");
  await devices.scan(true);
  expect([builds.age(), devices.get().isComplete]).toEqual(["earlier", true]);
});
