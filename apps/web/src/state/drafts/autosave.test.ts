import { expect, test, vi } from "vitest";
import { openPage, settle } from "../testing/fake-host.ts";

const textIn = (stored, id) => stored.get(id).document.files["k.cl"];

test("each edit is stored at once, in format 2", async () => {
  const { stored, type, storage } = await openPage({ id: "a", isExample: true });
  await type("second");
  expect(stored.get("a")).toMatchObject({ format: 2, id: "a", activeFile: "k.cl", isExample: undefined });
  expect((await storage.read("a")).draft.document.files).toEqual({ "k.cl": "second" });
});

test("a large document is stored within a second, or when the page is left", async () => {
  const { stored, type, autosave } = await openPage({ id: "a" });
  const large = "x".repeat(300_000);
  await type(large);
  expect(textIn(stored, "a")).toBe("first");
  await settle(1000);
  expect(textIn(stored, "a")).toBe(large);
  await type(`${large}y`);
  expect(autosave.flush()).toBe(false);
  expect(textIn(stored, "a")).toBe(`${large}y`);
});

test("opening another draft keeps an edited one, and drops an untouched example", async () => {
  const { stored, type, open } = await openPage({ id: "example", isExample: true });
  await open({ id: "edited", isExample: true });
  await type("mine");
  await open({ id: "next" });
  expect([...stored.keys()]).toEqual(["edited", "next"]);
});

test("a draft that another tab holds opens as a copy", async () => {
  const { stored, drafts } = await openPage(
    { id: "held" },
    { lock: async (id) => (id === "held" ? undefined : () => {}) },
  );
  expect(stored.has("held")).toBe(false);
  expect(textIn(stored, drafts.current().id)).toBe("first");
});

test("work that cannot be stored is told of, and is not left without asking", async () => {
  const { host, autosave, drafts, type, open, choose } = await openPage({ id: "a" });
  const put = vi.spyOn(host.records, "put").mockRejectedValue(new Error("Full."));
  await type("mine");
  expect(autosave.get().problem).toBe("Full.");
  expect(autosave.flush()).toBe(true);
  open();
  await settle();
  await choose("Stay");
  expect(drafts.current().id).toBe("a");
  put.mockRestore();
  await type("mine again");
  expect(autosave.get().problem).toBeUndefined();
});

test("a newer clplay's record is listed with its problem, as it is", async () => {
  const { stored, storage } = await openPage();
  stored.set("new", { format: 99 });
  expect((await storage.list()).at(-1)).toEqual({
    id: "new",
    isDeleted: false,
    problem: expect.stringContaining("newer clplay"),
    raw: { format: 99 },
  });
});
