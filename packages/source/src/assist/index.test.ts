import { expect, test } from "vitest";
import { completionsAt, componentsOf, hoverText, isMemberAccess, spotAt, wantsCompletion } from "./index.ts";

const at = (text) => spotAt(text.replace("§", ""), text.indexOf("§"));
const own = (label) => ({ items: [{ label, kind: "variable", insertText: label }], incomplete: false });

test("the user's names rank before built-ins, and snippets after them", () => {
  const all = completionsAt(at("int i = Get§"), own("gz")).toSorted((a, b) => (a.sortText < b.sortText ? -1 : 1));
  const index = all.findIndex(({ label }) => label === "get_global_id");
  expect(all[0].label).toBe("gz");
  expect(all[index]).toMatchObject({ kind: "function", detail: expect.stringContaining("get_global_id(") });
  expect(all.findIndex(({ kind }) => kind === "snippet")).toBeGreaterThan(index);
  expect(completionsAt(at("m§"), own("mad")).filter(({ label }) => label === "mad")).toMatchObject(own("mad").items);
});

test("no built-in is offered as a member, as a file or in prose", () => {
  for (const text of [
    "v.x§",
    "p-> §",
    "{ .§",
    '#include "s§',
    "// s§",
    "/*\n s§ */",
    'printf("s§',
    "1.f§",
    "#error s§",
  ])
    expect(completionsAt(at(text)), text).toEqual([]);
  expect(at("/* a */ s§").kind).toBe("code");
  expect(at('#include "lib/my-ty§"')).toMatchObject({ kind: "include", lead: '"lib/', typed: "my-ty", start: 14 });
  expect(at('/*\n#include "§').kind).toBe("prose");
});

test("a member's operator is told from a number's point and a comparison", () => {
  expect(["v.", "a[1].", "f(x)->", "1.", "a >"].map(isMemberAccess)).toEqual([true, true, true, false, false]);
  const asked = ["v2.§", "#include <§", "1.§", "a >§", "a /§"].map((text) => wantsCompletion(at(text), true));
  expect(asked).toEqual([true, true, false, false, false]);
});

test("a vector's components go by its width", () => {
  const listed = (width) => componentsOf("int", width).map(({ label, detail }) => `${label}:${detail}`);
  expect(listed(3).join(" ")).toBe("x:int y:int z:int xy:int2 s0:int s1:int s2:int lo:int2 hi:int2 even:int2 odd:int2");
  expect(listed(16)).toEqual(expect.arrayContaining(["sf:int", "lo:int8"]));
  expect(listed(16)).not.toContain("x:int");
});

test("a built-in is described with or without clangd, unless the name is the user's own", () => {
  const step = at("st§ep");
  expect(hoverText(step)).toMatch(/^```opencl\n.*step\(.*\n```\n\n\S/);
  expect(hoverText(step, { markdown: "### function `step`" })).toBe(hoverText(step));
  expect(hoverText(step, { markdown: "### variable `step`", isOwn: true })).toBe("### variable `step`");
  expect(hoverText(at("mi§ne"), { markdown: "### function `mine`" })).toBe("### function `mine`");
  for (const text of ["mi§ne", "// one st§ep", '"st§ep"', "body.st§ep"]) expect(hoverText(at(text))).toBeUndefined();
});
