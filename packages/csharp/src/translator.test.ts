import { describe, expect, test } from "vitest";
import { toCSharpPlace } from "./index.ts";
import { translator } from "./testing/translator.ts";

const kernel = (name: string, body = "o[0] = 1;") => `class ${name} { public void Run(int[] o) { ${body} } }`;
const summary = (files: Record<string, string>, only?: string) =>
  translator.translate(files, only).kernels.map(({ name, code }) => [name, code !== undefined]);

test("one bad file does not stop the others", () => {
  const files = {
    "A.cs": kernel("A", "new B();"),
    "B.cs": kernel("B"),
    "C.cs": "class { public void Run(",
    "Notes.cs": "class N { int }",
  };
  expect(summary(files)).toEqual([
    ["A", false],
    ["B", true],
    ["C", false],
  ]);
  expect(translator.translate(files).diagnostics).toMatchObject([{ severity: "error", file: "Notes.cs", line: 1 }]);
});

test("names are unique and safe, and do not depend on `only`", () => {
  const files = {
    "a/K.cs": kernel("K"),
    "b/k.cs": kernel("K"),
    "Two.cs": kernel("One") + kernel("Other"),
    "aux.cs": kernel("Z"),
  };
  expect(summary(files).map(([name]) => name)).toEqual(["One", "Other", "K", "_aux", "k-2"]);
  expect(summary(files, "b/k.cs")).toEqual([["k-2", true]]);
});

test("a Run that is not public gets a warning", () => {
  expect(translator.translate({ "K.cs": kernel("K").replace("public", "") })).toMatchObject({
    kernels: [],
    diagnostics: [{ severity: "warning", message: expect.stringContaining("public void") }],
  });
});

test("an unchanged kernel follows the edits of other files", () => {
  const codeWith = (symbols: string) =>
    translator.translate({ "K.cs": kernel("K", "o[0] = N;"), "SymbolKernel.cs": `class S { ${symbols} }` }).kernels[0]
      ?.code;
  expect(codeWith("public static int N = 1;")).toContain("#define N 1");
  expect(codeWith("public static int N = 2;")).toContain("#define N 2");
  expect(codeWith("public static int N = 2; void F() { N++; }")).toBeUndefined();
});

test("each subfolder uses its own base class", () => {
  const project = (folder: string, value: number) => ({
    [`${folder}/K.cs`]: kernel("K : Base", "o[0] = N;"),
    [`${folder}/Base.cs`]: `class Base { public const int N = ${value}; }`,
  });
  const { kernels } = translator.translate({ ...project("a", 1), ...project("b", 2) });
  expect(kernels.map(({ code }) => code?.match(/#define N (\d)/)?.[1])).toEqual(["1", "2"]);
});

describe("a driver's diagnostic", () => {
  const files = {
    "K.cs":
      "class K : B {\r\n  public void Run(int[] o) {\r\n    int local = 1;\r\n    o[0] = local +\r\n      F(local);\r\n  }\r\n}",
    "B.cs": "class B {\n  public float G;\n  public int F(int x) => x;\n}",
  };
  const [translated] = translator.translate(files).kernels;
  function moved(text: string) {
    const before = translated.code.slice(0, translated.code.indexOf(text)).split("\n");
    const place = { file: "K.cl", line: before.length, column: before.at(-1).length + 1 };
    return toCSharpPlace({ severity: "error", message: "m", ...place }, translated, files);
  }

  test("finds a renamed word on a later line of the statement", () =>
    expect(moved("local_))")).toMatchObject({ file: "K.cs", line: 5, column: 9, endColumn: 14 }));
  test("goes to a helper's own file", () => expect(moved("x;")).toMatchObject({ file: "B.cs", line: 3 }));
  test("has no column where the word is not in the C#", () =>
    expect(moved("uint)")).toEqual({ severity: "error", message: "m", file: "K.cs", line: 4 }));
  test("has no line where the generated one has no origin", () =>
    expect(moved("\nkernel")).toEqual({ severity: "error", message: "m", file: "K.cs" }));
});
