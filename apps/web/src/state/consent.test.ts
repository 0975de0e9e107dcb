import { documentOf } from "@clplay/protocol";
import { expect, test } from "vitest";
import { openPage, settle } from "./testing/fake-host.ts";

const risky = { consent: "none", document: documentOf("k.cl", '#include "/etc/hostname"\n') };
const compilations = (agent) => ["analyze", "build", "hover", "preprocess", "run"].flatMap(agent.all);

test("someone else's document reaches no compiler until Build is pressed, which does not allow a run", async () => {
  const { agent, builds, drafts, queries, type } = await openPage({ consent: "none" });
  await type("edited");
  queries.clangd("hover", { file: "k.cl", line: 1, column: 1 });
  queries.preprocess();
  await settle(1000);
  expect(compilations(agent)).toEqual([]);
  builds.buildNow();
  await settle();
  expect(agent.all("build")).toHaveLength(1);
  expect(drafts.current().consent).toBe("build");
});

test.each([
  ["No", "none", 0],
  [undefined, "none", 0],
  ["Trust it", "run", 1],
])("a risky document asks first: %s", async (choice, consent, builds) => {
  const { agent, runs, drafts, messages, choose } = await openPage(risky);
  runs.run();
  await settle();
  expect(messages.get().question.items.join()).toContain("/etc/hostname");
  expect(compilations(agent)).toEqual([]);
  await choose(choice);
  expect(drafts.current().consent).toBe(consent);
  expect(compilations(agent)).toHaveLength(builds);
});

test("a link's compilers are confined until the user trusts it, which an edit that needs the disk asks for", async () => {
  const { agent, builds, drafts, choose } = await openPage({ consent: "run" });
  const trusted = () => agent.all("build").at(-1).params.trusted;
  builds.buildNow();
  await settle();
  expect(trusted()).toBe(false);
  drafts.update({ document: risky.document });
  await settle(1000);
  expect(trusted()).toBe(false);
  builds.buildNow();
  await settle();
  await choose("Trust it");
  await settle(1000);
  expect([trusted(), drafts.current().consent]).toEqual([true, "run"]);
});

test("an export runs a link's kernels, to fit their arguments, only once Run has been pressed", async () => {
  const { agent, drafts, sharing } = await openPage({ consent: "build" });
  await expect(sharing.exportAs("c")).rejects.toThrow("Press Run");
  drafts.edit({ launches: [{ kernel: "k", global: [1], args: [{ value: 1 }] }] });
  sharing.exportAs("c");
  drafts.update({ consent: "run" });
  sharing.exportAs("c");
  await settle();
  expect(agent.all("export").map(({ params }) => params.watch)).toEqual([false, true]);
});

test("the user's own document is trusted", async () => {
  const { program } = await openPage();
  expect(program.buildParams().trusted).toBe(true);
});

test("trust does not pass to a document that was opened while the question stood", async () => {
  const { agent, runs, drafts, open, choose } = await openPage(risky);
  runs.run();
  await open(risky);
  await choose("Trust it");
  expect(drafts.current().consent).toBe("none");
  expect(compilations(agent)).toEqual([]);
});
