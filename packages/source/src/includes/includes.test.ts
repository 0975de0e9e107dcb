import fc from "fast-check";
import { expect, test } from "vitest";
import { parseOptions } from "../options/index.ts";
import { hasKernel } from "../text/index.ts";
import { resolveIncludes, scanIncludes, scanPossibleIncludes } from "./index.ts";

const namesIn = (text) => scanIncludes(text).map(({ name }) => name);
const graphOf = (files, disk = {}, options = "") =>
  resolveIncludes({ root: "/p", main: "src/k.cl", files, options: parseOptions(options) }, (path) => disk[path]);

const DIRECTIVES = [
  '#include "h"',
  "  #  include<h>",
  '/* a */ # /* b\n */ include /* c */ "h" // d',
  '#inc\\\nlude "h"',
  '%:include "h"',
  '??=import "h"',
  '\0\uFEFF#include_next "h"',
  "#if __has_include(<h>)",
];
const DECOYS = [
  '// #include "no"',
  '/*\n#include "no"\n*/',
  '// \\\n#include "no"',
  String.raw`char *s = "\"/*", c = '\'';`,
  'char *s = "\\\\"; /* "\n#include "no" */',
  "#error don't /* go",
  'x #include "no"',
];

test("the scanner finds each way to write an include, and nothing in comments or strings", () => {
  const lines = fc.array(fc.constantFrom(...DIRECTIVES, ...DECOYS));
  const exact = fc.property(lines, fc.constantFrom("\n", "\r\n", "\r"), (chosen, end) => {
    const expected = chosen.filter((line) => DIRECTIVES.includes(line)).map(() => "h");
    expect(namesIn(chosen.join("\n").replaceAll("\n", end))).toEqual(expected);
  });
  fc.assert(exact, { seed: 1, numRuns: 500 });
});

// A pattern of quadratic cost would need minutes for each of these, and so fail by the test's time-out.
test("a long run of any repeated piece is scanned", () => {
  const pieces = [
    ..."\"'\\#</* \t\n\r\0\u2028.a(",
    "*/",
    "include",
    "#include <",
    "__has_include(",
    "#define A ",
    "??/",
    "void Run(",
  ];
  const piece = fc.array(fc.constantFrom(...pieces), { minLength: 2, maxLength: 4 }).map((parts) => parts.join(""));
  for (const unit of [...pieces, ...fc.sample(piece, { seed: 2, numRuns: 15 })]) {
    const text = `#include "first"\n#include M\n${unit.repeat(2 ** 18 / unit.length)}`;
    expect(scanPossibleIncludes(text)[0].name).toBe("first");
    expect(graphOf({ "src/k.cl": text }).missing).toContain("first");
    expect(hasKernel("k.cs", text)).toBe(false);
  }
});

test("a string of millions of escapes, and a long name in a macro, are scanned", () => {
  expect(namesIn(`"${"\\a".repeat(8e6)}"\n#include "h"`)).toEqual(["h"]);
  expect(graphOf({ "src/k.cl": `#define M ".${"a".repeat(1e6)}!"\n#include M` }).computed).toEqual(new Set(["M"]));
});

test("a header is looked for beside its includer, then beside the main file, then in -I", () => {
  const disk = {
    "/p/src/lib/a.h": '#include "b.h"\n#include <c.h>',
    "/p/src/lib/b.h": "",
    "/p/src/b.h": "",
    "/p/src/lib/c.h": "",
    "/x/c.h": "",
  };
  const graph = graphOf({ "src/k.cl": '#include "lib/a.h"' }, disk, "-I ../x");
  expect([...graph.files.keys()]).toEqual(["/p/src/k.cl", "/p/src/lib/a.h", "/p/src/lib/b.h", "/x/c.h"]);
  expect(graph.lookedAt).toContain("/p/src/c.h");
});

test("the document's files hide the disk's, and a cycle ends", () => {
  const graph = graphOf({ "src/k.cl": '#include "a.h"', "src/a.h": '#include "k.cl"' }, { "/p/src/a.h": "old" });
  expect(graph.files.get("/p/src/a.h")).toBe('#include "k.cl"');
});

test("no path climbs above the root", () => {
  const graph = graphOf({ "src/k.cl": '#include "../../../../../a.h"' }, { "/a.h": "" }, "-I /../../x");
  expect([...graph.files.keys(), ...graph.folders]).toEqual(["/p/src/k.cl", "/a.h", "/p/src", "/x", "/p"]);
});

test("too many headers or -I folders are refused with the limit", () => {
  const many = Array.from({ length: 6000 }, (_, at) => `#include "${at}.h"`).join("\n");
  expect(() => graphOf({ "src/k.cl": many })).toThrow("5000 files");
  expect(() => graphOf({ "src/k.cl": "" }, {}, "-Ia ".repeat(257))).toThrow("256 folders");
});
