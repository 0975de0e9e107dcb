import { ClplayError } from "@clplay/protocol";
import { expect, test } from "vitest";
import { built, error, openPage, settle } from "./testing/fake-host.ts";

const answer = (name, more = {}) => ({
  ok: true,
  results: [{ language: "ptx", lines: [], kernels: [{ name }] }],
  languages: ["ptx"],
  diagnostics: [],
  spills: [],
  ...more,
});

test("code is asked for only while it is on show, and only the newest answer counts", async () => {
  const page = await openPage();
  await settle(200);
  expect(page.agent.all("asm")).toEqual([]);
  page.preferences.set({ buildTab: "Binary" });
  page.machineCode.choose({ kernel: "old" });
  const outdated = page.agent.last("asm");
  await page.type("second");
  await page.agent.last("asm").fail(new ClplayError("notFound", "There is no such kernel."));
  expect(page.agent.last("asm").params).toMatchObject({ kernel: "", document: { files: { "k.cl": "second" } } });
  await page.agent.last("asm").answer(answer("renamed"));
  await outdated.answer(answer("old"));
  expect(page.machineCode.get().shown.code.kernels).toEqual([{ name: "renamed" }]);
});

test("a driver's spills are marked with the tab closed, until the next edit", async () => {
  const page = await openPage();
  await settle(200);
  await page.agent.last("build").answer(built({ kernels: [{ name: "k", spillStoreBytes: 36 }] }));
  const spills = [error("k spills", { severity: "warning" })];
  await page.agent.last("asm").answer(answer("k", { spills }));
  expect(page.marks.get().diagnostics).toEqual(spills);
  await page.type("second");
  expect(page.marks.get().diagnostics).toEqual([]);
});
