import { ClplayError } from "@clplay/protocol";
import { expect, test } from "vitest";
import { built, openPage, settle } from "../testing/fake-host.ts";
import { draftOfOpening, refreshed } from "./opening.ts";
import { diskTextOf, unsavedFiles } from "./texts.ts";

async function onDisk() {
  const page = await openPage({ disk: { id: "w", known: { "k.cl": "first" } } });
  const changeOnDisk = (text, watch = page.agent.last("watch")) => {
    watch.on.file({ name: "k.cl", text });
    return settle();
  };
  return { ...page, changeOnDisk, text: () => page.drafts.document().files["k.cl"] };
}

test("a save from another editor is taken and built, as is a change to a header", async () => {
  const { agent, changeOnDisk, text } = await onDisk();
  await changeOnDisk("theirs");
  expect(text()).toBe("theirs");
  expect(agent.last("build").params.document.files["k.cl"]).toBe("theirs");
  agent.last("watch").on.header({});
  await settle();
  expect(agent.all("build")).toHaveLength(3);
});

test("a change on both sides loses neither, and the next save expects the disk's text", async () => {
  const { agent, disk, saving, type, changeOnDisk, text } = await onDisk();
  await type("mine");
  await changeOnDisk("theirs");
  expect([text(), disk.get().conflicts]).toEqual(["mine", { "k.cl": "theirs" }]);
  await disk.keepMine("k.cl", "theirs");
  saving.save();
  expect(disk.get().conflicts).toEqual({});
  expect(agent.last("save").params).toEqual({
    workspace: "w",
    name: "k.cl",
    text: "mine",
    expected: "theirs",
    keepEncoding: true,
  });
});

test("a save that meets another text overwrites it only once the user has kept their own", async () => {
  const { agent, disk, saving, messages, drafts, type, changeOnDisk } = await onDisk();
  await type("mine");
  saving.save();
  await agent.last("save").fail(new ClplayError("conflict", "k.cl has changed."));
  await changeOnDisk("theirs");
  expect(agent.all("save")).toHaveLength(1);
  expect(messages.get().notices).toMatchObject([{ text: "Not saved:", items: ["k.cl has changed."] }]);
  await disk.keepMine("k.cl", disk.get().conflicts["k.cl"]);
  expect(messages.get().notices).toMatchObject([{ text: expect.stringContaining("Earlier versions") }]);
  saving.save();
  expect(agent.last("save").params.expected).toBe("theirs");
  await agent.last("save").answer({});
  expect(drafts.current().disk.known).toEqual({ "k.cl": "mine" });
  expect(drafts.current().versions).toMatchObject([{ name: "k.cl", text: "theirs" }]);
});

test("a main file that is renamed on disk stays the main one", async () => {
  const { agent, drafts } = await onDisk();
  const changes = { "main.cl": "kernel", "new.cl": "first", "k.cl": null };
  for (const [name, text] of Object.entries(changes)) agent.last("watch").on.file({ name, text });
  expect(drafts.document()).toEqual({ version: 1, main: "new.cl", files: { "main.cl": "kernel", "new.cl": "first" } });
  expect([drafts.current().activeFile, drafts.current().editedAt]).toEqual(["new.cl", undefined]);
  expect(agent.all("watch")).toHaveLength(1);
});

test("the only source vanishing, or the last draft's watch, changes nothing", async () => {
  const { agent, open, changeOnDisk, text } = await onDisk();
  const old = agent.last("watch");
  await changeOnDisk(null);
  expect(text()).toBe("first");
  await open({ disk: { id: "other", known: { "k.cl": "first" } } });
  await changeOnDisk("theirs", old);
  expect([text(), old.signal.aborted]).toEqual(["first", true]);
});

test("data that a document names by path follows the disk, and nothing runs while it is gone", async () => {
  const buffers = { x: { init: { kind: "file", file: "in.csv" } } };
  const own = { "k.cl": "first", "own.csv": { base64: btoa("own") } };
  const stored = { version: 1, main: "k.cl", files: { ...own, "in.csv": { path: "in.csv" } }, buffers };
  const { agent, drafts, runs, messages, files } = await openPage(
    {
      document: { ...stored, files: { ...own, "in.csv": { base64: btoa("1") } } },
      disk: { id: "w", documentFile: "d.json", known: { "d.json": JSON.stringify(stored) } },
    },
    { pickFiles: async () => [new File(["3"], "in.csv")] },
  );
  const { on, params } = agent.last("watch");
  const old = drafts.document().files;
  const followed = { ...own, "in.csv": { base64: btoa("2") } };
  for (const name of ["in.csv", "own.csv"]) on.data({ name, base64: btoa("2") });
  expect([params.data, drafts.document().files, drafts.current().editedAt]).toEqual([true, followed, undefined]);
  drafts.edit({ files: old });
  expect(drafts.document().files).toEqual(followed);

  on.data({ name: "in.csv", problem: "Cannot read in.csv." });
  await runs.run();
  expect([agent.all("run"), messages.get().notices]).toMatchObject([[], [{ items: ["Cannot read in.csv."] }]]);
  on.data({ name: "in.csv", base64: btoa("2") });
  runs.run();
  await settle();
  await agent.last("build").answer(built());
  expect(agent.last("run").params.document.files).toEqual(followed);

  drafts.edit({ files: own, buffers: {} });
  expect(await files.pickDataFile()).toBe("2-in.csv");
});

test("a document's file keeps the settings of a kernel that is no longer launched", () => {
  const first = { buffers: { x: { count: 3 } }, launches: [{ kernel: "k", global: [3] }] };
  const stored = { version: 1, main: "k.cl", files: { "k.cl": "" }, ...first };
  const saved = (known, setup, otherSetups) => {
    const disk = { documentFile: "d.json", known: { "d.json": JSON.stringify(known) } };
    return JSON.parse(diskTextOf({ document: { ...stored, ...setup }, otherSetups, disk }, "d.json"));
  };
  const second = saved(stored, { buffers: {}, launches: [{ kernel: "j" }] }, { "/k": first });
  expect(second._unlaunched).toEqual({ "/k": first });
  expect(saved(second, first, {})).toEqual(stored);

  const opening = (document) => ({
    document,
    workspace: { id: "w", files: [], documentFile: { name: "d.json", text: JSON.stringify(document) } },
  });
  const reopened = draftOfOpening(opening(second));
  expect([reopened.otherSetups, "_unlaunched" in reopened.document]).toEqual([{ "/k": first }, false]);
  expect(unsavedFiles(reopened)).toEqual([]);
  expect(refreshed(opening(second), draftOfOpening(opening(stored))).otherSetups).toEqual({ "/k": first });
  // What the user has forgotten leaves the file.
  expect(JSON.parse(diskTextOf({ ...reopened, otherSetups: {} }, "d.json"))).not.toHaveProperty("_unlaunched");
});

test("an agent that lacks the files leaves the page detached", async () => {
  const { agent, disk } = await onDisk();
  await agent.last("watch").fail(new ClplayError("notFound", "Unknown."));
  expect(disk.isReachable()).toBe(false);
});
