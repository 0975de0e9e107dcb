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
