import { expect, test } from "vitest";
import { builtinCompletions, hoverText, isMemberAccess, ownCompletions } from "./index.ts";

test("the user's names rank before built-ins, and snippets after them", () => {
  const own = ownCompletions({ items: [{ label: "gz", kind: "variable", insertText: "gz" }], incomplete: false });
  const all = [...builtinCompletions("int i = ", "Get"), ...own].toSorted((a, b) => (a.sortText < b.sortText ? -1 : 1));
  const at = all.findIndex(({ label }) => label === "get_global_id");
  expect(all[0].label).toBe("gz");
  expect(all[at]).toMatchObject({ kind: "function", detail: expect.stringContaining("get_global_id(") });
  expect(all.findIndex(({ kind }) => kind === "snippet")).toBeGreaterThan(at);
});

test("no built-in is offered as a member", () => {
  expect(builtinCompletions("v.", "x")).toEqual([]);
  expect(builtinCompletions("p-> ", "")).toEqual([]);
});

test("a member's operator is told from a number's point and a comparison", () => {
  expect(["v.", "a[1].", "f(x)->", "1.", "a >"].map(isMemberAccess)).toEqual([true, true, true, false, false]);
});

test("a built-in is described with or without clangd, unless the name is the user's own", () => {
  expect(hoverText("step")).toMatch(/^```opencl\n.*step\(.*\n```\n\n\S/);
  expect(hoverText("step", "### function `step`")).toBe(hoverText("step"));
  expect(hoverText("step", "### variable `step`")).toBe("### variable `step`");
  expect(hoverText("mine", "### function `mine`")).toBe("### function `mine`");
  expect(hoverText("mine")).toBeUndefined();
});
