import { expect, test } from "vitest";
import { withoutDiskFile } from "./disk/follow.ts";
import { openPage, settle } from "./testing/fake-host.ts";

const KERNELS = [
  { name: "K10", file: "K10.cs", className: "K10" },
  { name: "b", file: "Two.cs", className: "N.b" },
  { name: "A", file: "Two.cs", className: "N.A" },
  { name: "K2", file: "K2.cs", className: "K2" },
];

async function openFolder(more = {}) {
  const files = { "Base.cs": "base", "K10.cs": "ten", "K2.cs": "two", "Two.cs": "both" };
  const page = await openPage({ document: { version: 1, main: "Base.cs", files }, ...more });
  await page.agent.last("translate").answer({ kernels: KERNELS });
  const pick = (name) => page.cSharp.choose(KERNELS.find((kernel) => kernel.name === name));
  const setSize = (size) => page.drafts.edit({ launches: [{ kernel: "Run", global: [size] }], steps: size });
  const shown = () => {
    const { launches, steps } = page.drafts.document();
    return [page.cSharp.chosen()?.name, launches?.[0].global[0], steps];
  };
  return { ...page, pick, setSize, shown };
}

test("the kernels are the translator's, sorted, and a folder opens on one", async () => {
  const { cSharp, agent, drafts } = await openFolder();
  await settle(1000);
  expect(cSharp.get().kernels.map(({ name }) => name)).toEqual(["A", "b", "K2", "K10"]);
  expect(agent.last("build").params.document).toMatchObject({ main: "Two.cs", kernelClass: "N.A" });
  expect(drafts.current().editedAt).toBeUndefined();
  await agent.last("translate").answer({ kernels: [KERNELS[0]] });
  expect([drafts.document().main, cSharp.chosen()]).toEqual(["Two.cs", undefined]);
  expect((await openFolder({ origin: "/project/Base.cs" })).drafts.document().main).toBe("Base.cs");
});

test("each kernel keeps its own settings, whichever way it is left", async () => {
  const { drafts, files, pick, setSize, shown, choose } = await openFolder();
  setSize(1);
  pick("b");
  expect(shown()).toEqual(["b", undefined, undefined]);
  setSize(2);
  files.makeMain("K2.cs");
  expect([...shown(), drafts.document().kernelClass]).toEqual(["K2", undefined, undefined, undefined]);
  setSize(3);
  pick("b");
  expect(shown()).toEqual(["b", 2, 2]);
  pick("K2");
  files.remove("K2.cs");
  await choose("Delete");
  expect(shown()).toEqual(["A", 1, 1]);
  files.makeMain("K10.cs");
  setSize(4);
  files.makeMain("Base.cs");
  files.rename("K10.cs", "Ten.cs");
  files.makeMain("Ten.cs");
  expect(drafts.document().steps).toBe(4);
  const onDisk = { ...drafts.current(), disk: { id: "w", known: { "Ten.cs": "ten" } } };
  expect(withoutDiskFile(onDisk, "Ten.cs").document).toMatchObject({ main: "Base.cs", launches: undefined });
});
