import { ClplayError } from "@clplay/protocol";
import { expect, test } from "vitest";
import { openPage, settle } from "../testing/fake-host.ts";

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
  const { agent, disk, type, changeOnDisk, text } = await onDisk();
  await type("mine");
  await changeOnDisk("theirs");
  expect([text(), disk.get().conflicts]).toEqual(["mine", { "k.cl": "theirs" }]);
  await disk.keepMine("k.cl", "theirs");
  disk.save();
  expect(disk.get().conflicts).toEqual({});
  expect(agent.last("save").params).toEqual({ workspace: "w", name: "k.cl", text: "mine", expected: "theirs" });
});

test("a save that meets another text asks before it overwrites", async () => {
  const { agent, disk, drafts, type, changeOnDisk, choose } = await onDisk();
  await type("mine");
  disk.save();
  await agent.last("save").fail(new ClplayError("conflict", "Changed."));
  await changeOnDisk("theirs");
  expect(agent.all("save")).toHaveLength(1);
  await choose("Overwrite");
  expect(agent.last("save").params.expected).toBe("theirs");
  await agent.last("save").answer({});
  expect(drafts.current().disk.known).toEqual({ "k.cl": "mine" });
});

test("a file that vanishes for a moment, or the last draft's watch, changes nothing", async () => {
  const { agent, open, changeOnDisk, text } = await onDisk();
  const old = agent.last("watch");
  await changeOnDisk(null);
  expect(text()).toBe("first");
  await open({ disk: { id: "other", known: { "k.cl": "first" } } });
  await changeOnDisk("theirs", old);
  expect([text(), old.signal.aborted]).toEqual(["first", true]);
});

test("an agent that lacks the files leaves the page detached", async () => {
  const { agent, disk } = await onDisk();
  await agent.last("watch").fail(new ClplayError("notFound", "Unknown."));
  expect(disk.isReachable()).toBe(false);
});
