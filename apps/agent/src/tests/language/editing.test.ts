import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { repository } from "../../testing/harness.ts";
import { kernel, MACRO_BOMB, sharedEditor } from "../../testing/language.ts";

const editor = sharedEditor();
const { at, program } = editor;
const call = (...args) => editor.client.call(...args);

const TYPES = "#define SIZE 4\ntypedef struct {\n    float mass;\n    int step;\n} Body;\n";
/** The second header relies on the first, and does not include it. */
const project = (inMain = "", inHeader = "return body.mass;") => ({
  "k.cl": `#include "types.h"\n#include "lib/weigh.h"\n${kernel(`Body body; ${inMain}`)}`,
  "types.h": TYPES,
  "lib/weigh.h": `// In newtons.\nfloat weigh(Body body, float gravity)\n{\n    ${inHeader}\n}\n`,
});

const completions = async (source) => (await call("complete", at(source))).items;
const labels = async (source) => (await completions(source)).map(({ label }) => label).sort();

describe("completion", () => {
  it("offers the user's names, and not the language's", async () => {
    const items = await completions(project("§"));
    const kinds = Object.fromEntries(items.map(({ insertText, kind }) => [insertText, kind]));
    expect(Object.keys(kinds).filter((name) => /^(_|(float4|for|sin|M_PI)$)/.test(name))).toEqual([]);
    expect(kinds).toMatchObject({
      Body: "type",
      SIZE: "macro",
      body: "variable",
      k: "function",
      o: "variable",
      weigh: "function",
    });
  });

  it("offers fields, also in a header and with a built-in's name", async () => {
    expect(await labels(project("body.§"))).toEqual(["mass", "step"]);
    expect(await labels(project("", "return body.§"))).toEqual(["mass", "step"]);
  });

  it("offers a vector's components", async () => {
    const pair = ["even", "hi", "lo", "odd", "s0", "s1", "x", "y"];
    expect(await labels(kernel("float2 v; o[0] = 1 + v.§"))).toEqual(pair);
    expect(await labels(project("", "typedef uint2 Pair; Pair all[2]; sin(1.f); return all->§"))).toEqual(pair);
    expect(await completions(kernel("uchar16 v; o[0] = v.hi.s§;"))).toContainEqual(
      expect.objectContaining({ label: "lo", detail: "uchar4" }),
    );
    expect(await labels(kernel("float4 v; o[0] = v.x.§"))).toEqual([]);
  });

  it("offers files within an include", async () => {
    const files = (line) => ({ ...project(), "k.cl": line, "data.csv": "1" });
    expect(await labels(files('#include "§"'))).toEqual(["lib/", "types.h"]);
    expect(await labels(files("#include <lib/w§"))).toEqual(["weigh.h"]);
  });

  it("offers the user's names that look like the language's", async () => {
    const own = "int __helper(void) { return 1; }\nfloat mad(float a) { return a; }\n";
    expect(await labels(own + kernel("__h§"))).toEqual(["__helper"]);
    expect(await labels(own + kernel("mad§"))).toEqual(["mad"]);
  });

  it("offers nothing from an earlier document", async () => {
    await call("hover", at(project("", "return body.ma§ss;")));
    await editor.analyze(project());
    expect(await labels(kernel("weig§"))).toEqual([]);
  });

  it("knows the locals of a body that was clean", async () => {
    await editor.analyze(project("int total; o[0] = total;"));
    expect(await labels(project("int total; o[0] = tot§al;"))).toEqual(["total"]);
  });

  it("works in a file that nothing includes, and has no answer outside the text", async () => {
    expect(await labels({ "k.cl": "", "b.cl": kernel("int total; tot§") })).toEqual(["total"]);
    expect((await call("complete", { ...at("§"), line: 99 })).items).toEqual([]);
  });
});

describe("signature help", () => {
  async function parameters(source) {
    const { signatures, activeParameter } = await call("signature", at(source));
    return signatures.map(({ label, parameters }) => label.slice(...parameters[activeParameter]));
  }

  it("marks the parameter of the user's function", async () => {
    expect(await parameters(project("weigh(body, §"))).toEqual(["float gravity"]);
  });

  it("knows the built-ins", async () => {
    const [named, ...overloads] = await parameters(kernel("float4 v; clamp(v, §"));
    expect(named).toMatch(/^gentype \w+$/);
    expect(overloads.sort()).toEqual(["float", "float4"]);
    expect(await parameters(kernel("get_global_id(§"))).toContain("uint");
  });
});

it("hovers in a header", async () => {
  const { markdown } = await call("hover", at(project("", "return body.ma§ss;")));
  expect(markdown).toContain("float mass");
  expect((await call("hover", at(project("we§igh(body, 1);")))).markdown).toContain("In newtons.");
});

describe("a header is read as its program reads it", () => {
  const TOP = "typedef float real;\ntypedef struct { real mass; } Body;\n";
  const OUTER = '#ifndef OUTER\n#define OUTER\n#include "energy.h"\n#endif\n';
  it.each([
    ["through another", { "k.cl": `${TOP}#include "lib/outer.h"`, "lib/outer.h": OUTER }],
    ["by two files", { "k.cl": `${TOP}#include "lib/energy.h"\n#include "lib/outer.h"`, "lib/outer.h": OUTER }],
    [
      "in the branch that is taken",
      { "k.cl": `#if 0\n#include "lib/energy.h"\n#else\n${TOP}#include "lib/energy.h"\n#endif` },
    ],
    ["in a branch that is not", { "k.cl": `${TOP}#if 0\n#include "lib/energy.h"\n#endif` }],
    ["by a macro", { "k.cl": `${TOP}#define H "lib/energy.h"\n#include H` }],
    [
      "in a circle",
      { "k.cl": `${TOP}#include "lib/back.h"`, "lib/back.h": '#pragma once\n#include "energy.h"' },
      '#include "back.h"',
    ],
  ])("when included %s", async (_, files, first = "") => {
    const place = (line) => ({ ...files, "lib/energy.h": `#pragma once\n${first}\n${line}\n` });
    const { markdown } = await call("hover", at(place("real kin§etic(Body b) { return b.mass; }")));
    expect(markdown).toContain("real kinetic(Body b)");
    expect(await labels(place("real kinetic(Body b) { return b.§"))).toEqual(["mass"]);
    const { places } = await call("definition", at(place("real kinetic(Bo§dy b) { return b.mass; }")));
    const line = files["k.cl"].split("\n").findIndex((text) => text.endsWith("Body;")) + 1;
    expect(places).toMatchObject([{ file: "k.cl", range: { startLineNumber: line, startColumn: 31 } }]);
  });
});

it("tells the user's own names from the built-ins", async () => {
  const source = (body) =>
    `float2 rotate(float2 v, float angle) { return v; }\n${kernel(`float2 v; o[0] = mad(1.f, 1.f, 1.f); ${body}`)}`;
  expect(await call("hover", at(source("rot§ate(v, 1);")))).toMatchObject({
    isOwn: true,
    markdown: expect.stringContaining("angle"),
  });
  expect(await call("hover", at(source("int step; st§ep = 1;")))).toMatchObject({ isOwn: true });
  expect((await call("hover", at(source("m§ad(2.f, 2.f, 2.f);")))).isOwn).toBeUndefined();
  expect(await call("definition", at(source("m§ad(2.f, 2.f, 2.f);")))).toEqual({ places: [] });
  expect((await call("signature", at(source("rotate(§")))).signatures).toMatchObject([
    { label: expect.stringContaining("angle") },
  ]);
});

it("finds a definition, and files to include, in an -I folder", async () => {
  const text = "\nint far(void) { return 1; }";
  editor.sandbox.write({ "far/far.h": text });
  const given = (source) => {
    const place = at(source);
    return { ...place, document: { ...place.document, options: `-I ${editor.sandbox.path("far")}` } };
  };
  expect(await call("definition", given(`#include <far.h>\n${kernel("f§ar();")}`))).toMatchObject({
    places: [],
    outside: [{ file: editor.sandbox.path("far/far.h"), range: { startLineNumber: 2 }, text }],
  });
  expect((await call("complete", given("#include <§"))).items).toMatchObject([{ label: "far.h" }]);
  expect((await call("complete", { ...given("#include <§"), trusted: false })).items).toEqual([]);
});

it("shows no temporary path", async () => {
  const { markdown } = await call("hover", at({ "k.cl": '#include "lib/f§.h"', "lib/f.h": "" }));
  const [{ message }] = await editor.analyze(kernel("struct { int a; } s; o[0] = s;"));
  expect(markdown).toMatch(/^lib\/f\.h$/m);
  expect(message).toContain("(unnamed struct at k.cl:3:5)");
});

it("finds definitions across files, and none in clang's headers", async () => {
  const places = async (source) => (await call("definition", at(source))).places;
  const range = (line, start, end) => ({
    startLineNumber: line,
    startColumn: start,
    endLineNumber: line,
    endColumn: end,
  });
  expect(await places(project("we§igh(body, 1);"))).toEqual([{ file: "lib/weigh.h", range: range(2, 7, 12) }]);
  expect(await places(project("", "return body.ma§ss;"))).toEqual([{ file: "types.h", range: range(3, 11, 15) }]);
  const fromMain = { "k.cl": '\ntypedef int T;\n#include "f.h"', "f.h": "§T f();" };
  expect(await places(fromMain)).toEqual([{ file: "k.cl", range: range(2, 13, 14) }]);
  const declared = { "k.cl": '#include "f.h"\nint f(void) { return 1; }', "f.h": "int §f(void);" };
  await editor.analyze({ ...declared, "f.h": "int f(void);" });
  expect(await places(declared)).toEqual([{ file: "k.cl", range: range(2, 5, 6) }]);
  expect(await places(kernel("ui§nt4 v;"))).toEqual([]);
});

it("outlines a file without what it includes", async () => {
  const outline = async (file) => (await call("outline", { ...program(project()), file })).symbols;
  await editor.analyze(project());
  expect(await outline("k.cl")).toMatchObject([
    {
      name: "k",
      kind: "function",
      range: { startLineNumber: 3, endLineNumber: 6, endColumn: 2 },
      nameRange: { startLineNumber: 3, startColumn: 13 },
    },
  ]);
  expect(await outline("lib/weigh.h")).toMatchObject([{ name: "weigh", range: { startLineNumber: 2 } }]);
  expect(await outline("types.h")).toMatchObject([{ name: "Body", kind: "type" }]);
  await expect(outline("none.h")).rejects.toThrow("not among the document's files");
});

describe("formatting", () => {
  async function formatted(text) {
    const { edits } = await call("format", { ...program({ "k.cl": "", "f.h": text }), file: "f.h" });
    const offsetOf = (line, column) =>
      text.split("\n", line - 1).reduce((sum, { length }) => sum + length + 1, column - 1);
    return edits.reduceRight(
      (rest, { range, text }) =>
        rest.slice(0, offsetOf(range.startLineNumber, range.startColumn)) +
        text +
        rest.slice(offsetOf(range.endLineNumber, range.endColumn)),
      text,
    );
  }

  it("keeps the order of includes", async () => {
    const includes = '#include "b.h"\n#include "a.h"\n';
    expect(await formatted(`${includes}kernel void k(global int*o){o[0]=1;}\n`)).toBe(includes + kernel("o[0] = 1;"));
  });

  it.each(["reduction", "matmul", "nbody"])("leaves the example %s as it is", async (name) => {
    const text = readFileSync(join(repository, "examples", `${name}.cl`), "utf8");
    expect(await formatted(text)).toBe(text);
  });
});

describe("the preprocessed source", () => {
  const preprocess = async (...args) => (await call("preprocess", program(...args))).text;

  it("has the user's text alone, with the device's macros and the defines", async () => {
    const files = {
      "k.cl": `#include "lib/f.h"\n\n\n${kernel("o[0] = N + __OPENCL_VERSION__ + __LINE__;")}`,
      "lib/f.h": "#ifdef cl_khr_fp64\nconstant char name[] = __FILE__;\n#endif",
    };
    expect(await preprocess(files, { defines: { N: "1 + 2" } })).toBe(
      `constant char name[] = "lib/f.h";\n\n${kernel("o[0] = 1 + 2 + 300 + 6;")}`,
    );
  });

  it("names the place of an error", async () => {
    await expect(preprocess('\n#include "none.h"')).rejects.toThrow(
      /^k\.cl:2:10: fatal error: 'none\.h' file not found$/,
    );
  });

  it("is limited in size and in time", async () => {
    const long = MACRO_BOMB.replace("M0 1+", `M0 ${"x".repeat(1000)}`);
    await expect(preprocess(long)).rejects.toMatchObject({ kind: "limit" });
    const silent = { ...program(MACRO_BOMB.replace("M0 1+", "M0")), timeoutSeconds: 0.3 };
    await expect(call("preprocess", silent)).rejects.toThrow("clang timed out after 0.3 s");
  });
});

it.each([
  ["C#", { "K.cs": "class K { void Run() { int total; tot } }" }],
  ["a binary", { "k.bin": { base64: "AAEC" } }],
])("has empty answers for %s", async (_, files) => {
  const params = { ...program(files), file: Object.keys(files)[0], line: 1, column: 38 };
  const methods = ["analyze", "complete", "signature", "hover", "definition", "outline", "format", "preprocess"];
  expect(await Promise.all(methods.map((method) => call(method, params)))).toEqual([
    { diagnostics: [] },
    { items: [], incomplete: false },
    { signatures: [], activeSignature: 0, activeParameter: 0 },
    {},
    { places: [] },
    { symbols: [] },
    { edits: [] },
    { text: "" },
  ]);
});
