import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { kernel, sharedEditor } from "../../testing/language.ts";

const editor = sharedEditor();
const { analyze, program, sandbox } = editor;

const brief = (diagnostics) => diagnostics.map(({ severity, file, line }) => `${severity} ${file}:${line}`);
const messages = (diagnostics) => diagnostics.map(({ message }) => message);

describe("diagnostics", () => {
  it("are the driver's own, in words and places", async () => {
    const source = `\uFEFF// é\r\n${kernel("/* 😀 */ o[0] = missing;")}`;
    const { diagnostics } = await editor.client.call("build", program(source));
    expect(diagnostics).toMatchObject([{ line: 4, column: 21, endColumn: 28 }]);
    expect(await analyze(source)).toEqual(diagnostics);
  });

  it("have none of clangd's additions", async () => {
    const files = { "k.cl": `#include "unused.h"\n#warning Mind this\n${kernel("o[0] = 1")}`, "unused.h": "int f();" };
    expect(messages(await analyze(files))).toEqual(["Mind this", "expected ';' after expression"]);
  });

  it("land in the header, also inside a function's body, and follow its edits", async () => {
    const files = (value) => ({
      "src/k.cl": `#include "a b/é.h"\n${kernel("o[0] = f();")}`,
      "src/a b/é.h": `\nint f(void) { return ${value}; }`,
    });
    expect(await analyze(files("x"))).toMatchObject([
      { message: "use of undeclared identifier 'x'", file: "src/a b/é.h", line: 2, column: 22 },
      { severity: "note", file: "src/k.cl", line: 1 },
    ]);
    expect(await analyze(files("1"))).toEqual([]);
    expect(messages(await analyze(files("y")))).toContain("use of undeclared identifier 'y'");
  });

  it("stop at a missing header, with a hint, also when the header was there before", async () => {
    const main = `#include "f.h"\n${kernel("o[0] = F;")}`;
    expect(await analyze({ "k.cl": main, "f.h": "#define F 1" })).toEqual([]);
    expect(await analyze(main)).toMatchObject([{ line: 1, hint: expect.stringContaining("Add f.h") }]);
  });

  it("follow a name that is a folder, then a file, then a folder", async () => {
    for (const name of ["part/f.h", "part", "part/f.h"])
      expect(await analyze({ "k.cl": `#include "${name}"`, [name]: "#error Here" })).toMatchObject([
        { file: name },
        {},
      ]);
  });

  it("read headers from disk, unless the document has them", async () => {
    const main = `#include "f.h"\n${kernel("o[0] = F;")}`;
    sandbox.write({ "disk/k.cl": main, "disk/f.h": "#define F 1" });
    const { id } = await editor.client.call("open", { path: sandbox.path("disk/k.cl") });
    const workspace = (await editor.client.call("opening", { id })).opening.workspace.id;
    const found = async (files) =>
      brief((await editor.client.call("analyze", { ...program(files), workspace })).diagnostics);
    expect(await found(main)).toEqual([]);
    sandbox.write({ "disk/f.h": "#define G 1" });
    expect(await found(main)).toEqual(["error k.cl:4"]);
    expect(await found({ "k.cl": main, "f.h": "#define F 2" })).toEqual([]);
  });

  it("follow an include that a macro names, and a file that includes itself", async () => {
    const files = { "k.cl": "#define S(x) #x\n#include S(f.h)\n", "f.h": "#error Here" };
    expect(await analyze(files)).toMatchObject([{ message: "Here", file: "f.h" }, { file: "k.cl" }]);
    expect(await analyze(`#ifndef F\n#define F\n#include "k.cl"\n#else\n${kernel("")}#endif`)).toEqual([]);
  });

  it("stay right while bodies that were clean are passed over", async () => {
    const source = (type, first, second) =>
      `typedef ${type} T;\nint f(T t)\n{\n    return ${first};\n}\nint g(T t)\n{\n    return ${second};\n} int h(T t) { return t.y; }`;
    expect(await analyze(source("int2", "t.x", "t.x"))).toEqual([]);
    expect(brief(await analyze(source("int2", "1.5f", "t.x")))).toEqual(["warning k.cl:4"]);
    expect(brief(await analyze(source("int2", "1.5f", "u")))).toEqual(["warning k.cl:4", "error k.cl:8"]);
    expect(await analyze(`${source("int2", "t.x", "t.x")} T`)).toMatchObject([{ line: 9, column: 31 }]);
    expect(brief(await analyze(source("int", "t.x", "t.x")))).toEqual(["error k.cl:4", "error k.cl:8", "error k.cl:9"]);
  });

  it("stay right while the bodies of clean headers are passed over", async () => {
    const files = (type, value, returned = "t.x", after = "") => ({
      "k.cl": `#define T ${type}\n#include "f.h"\n${kernel(`o[0] = ${value};`)}\n${after}`,
      "f.h": `int f(T t)\n{\n    return ${returned};\n}`,
    });
    const places = async (...args) => brief(await analyze(files(...args)));
    expect(await places("int2", "f(1)")).toEqual([]);
    expect(await places("int2", "f(1, 2)")).toEqual(["error k.cl:5", "note f.h:1"]);
    expect(await places("int", "f(2)")).toEqual(["error f.h:3", "note k.cl:2"]);
    expect(await places("int", "f(3)")).toEqual(["error f.h:3", "note k.cl:2"]);
    expect(await places("int2", "f(4)", "u")).toEqual(["error f.h:3", "note k.cl:2"]);
    const again = (type) => `#undef T\n#define T ${type}\n#define f g\n#include "f.h"`;
    expect(await places("int2", "f(5)", "t.x", again("int4"))).toEqual([]);
    expect(await places("int2", "f(5)", "t.x", again("int"))).toContain("error f.h:3");
  });

  it.each([
    [
      "a static function that is not defined",
      "#define OWN static\nOWN int f(void);",
      "return f();",
      "",
      "internal linkage",
    ],
    ["a prototype within a body", "", "int f(int); return 1;", "float f(float x) { return x; }", "conflicting types"],
    [
      "a pragma for unused functions",
      '#pragma clang diagnostic warning "-Wunused-function"\nstatic int f(void) { return 1; }',
      "return f();",
      "",
      undefined,
    ],
    ["a counter", "", "return __COUNTER__;", "constant char a[__COUNTER__ - 1 ? -1 : 1] = { 0 };", undefined],
    [
      "a pragma in a macro",
      '#define PACK _Pragma("pack(1)")',
      "PACK return 1;",
      "struct S { char a; int b; };\nconstant char a[sizeof(struct S) == 5 ? 1 : -1] = { 0 };",
      undefined,
    ],
    [
      "braces in macros",
      "#define END }\n#define BEGIN {",
      "return 1; END int h(void) BEGIN return 2;",
      "int i(void) { return h(); }",
      undefined,
    ],
  ])("are the same on a second reading, with %s", async (_, before, body, after, expected) => {
    const source = (last) => `${before}\nint g(void)\n{\n    ${body}\n}\n${last}\n`;
    await analyze(source(""));
    const found = (await analyze(source(`${after} `))).filter(({ severity }) => severity !== "note");
    expect(messages(found)).toEqual(expected ? [expect.stringContaining(expected)] : []);
  });

  it("are for the newest edit only", async () => {
    const answers = await Promise.allSettled(Array.from({ length: 30 }, (_, at) => analyze(kernel(`o[0] = v${at};`))));
    expect(answers.at(-1).status).toBe("fulfilled");
    expect(answers.some(({ reason }) => reason)).toBe(true);
    for (const [at, { value, reason }] of answers.entries()) {
      if (reason) expect(reason.kind).toBe("stale");
      else expect(messages(value)).toEqual([`use of undeclared identifier 'v${at}'`]);
    }
  });
});

describe("the set-up", () => {
  const PROBES = [
    "__OPENCL_C_VERSION__ == 120",
    "__OPENCL_C_VERSION__ == 300",
    "__OPENCL_VERSION__ == 300",
    "__IMAGE_SUPPORT__",
    "__FAST_RELAXED_MATH__",
    "defined cl_khr_fp64",
    "defined cl_khr_fp16",
    "defined cl_intel_subgroups",
    "defined __opencl_c_pipes",
    "N == 3",
  ];

  it.each([
    ["pocl", ""],
    ["pocl", "-cl-std=CL1.2 -cl-fast-relaxed-math -DN='1 + 2'"],
    ["oclgrind", "-D N=3"],
  ])("has the macros of %s with options '%s'", async (driver, options) => {
    const source = PROBES.map((probe) => `#if ${probe}\n#warning ${probe}\n#endif\n`).join("") + kernel("");
    const { diagnostics } = await editor.client.call("build", program(source, { options }, editor[driver]));
    const warnings = diagnostics.filter(({ severity }) => severity === "warning");
    expect(warnings.length).toBeGreaterThan(2);
    expect(messages(await analyze(source, { options }, editor[driver]))).toEqual(messages(warnings));
  });

  it.each([
    ["an integer from a pointer", "oclgrind", kernel("int x = o; o[0] = x;")],
    ["an implicit int", "oclgrind", "static f(void) { return 1; }"],
    ["an intrinsic of the target", "pocl", kernel("__builtin_ia32_pause();")],
    ["a type of the target", "pocl", kernel("__int128 x = o[0]; o[0] = x;")],
    ["a macro of the vendor", "pocl", "#ifndef POCL_DEVICE_ADDRESS_BITS\n#error Not PoCL\n#endif"],
  ])("takes %s, as %s does", async (_, driver, source) => {
    expect((await editor.client.call("build", program(source, {}, editor[driver]))).ok).toBe(true);
    expect((await analyze(source, {}, editor[driver])).filter(({ severity }) => severity === "error")).toEqual([]);
  });

  it("refuses what the device lacks, and says why", async () => {
    const [half] = await analyze(kernel("half h = 1;"));
    const [shuffle] = await analyze(kernel("o[0] = intel_sub_group_shuffle(1, 0);"));
    expect([half.hint, shuffle.hint].join()).toMatch(/cl_khr_fp16.*cl_intel_subgroups/);
  });

  it("takes warning options, leaves -Werror to the driver, and passes on no other option", async () => {
    const written = sandbox.path("written");
    const options = `-Wall -Werror -cl-no-subgroup-ifp -cl-nv-verbose -include missing.h -MD -MF ${written}`;
    expect(brief(await analyze(kernel("int unused;"), { options }))).toEqual(["warning k.cl:3"]);
    await editor.client.call("preprocess", program(kernel(""), { options }));
    expect(existsSync(written)).toBe(false);
  });

  it("makes no folder outside its own for an include folder", async () => {
    const outside = sandbox.path("outside");
    expect(await analyze(kernel(""), { options: `-I ${"../".repeat(40)}${outside}` })).toEqual([]);
    expect(existsSync(outside)).toBe(false);
  });

  it("reads no configuration from the document", async () => {
    const files = {
      // An include that a macro names has all of the document's files written.
      "k.cl": `#define H "f.h"\n#include H\n#ifdef READ\n#error Read\n#endif\n${kernel("o[0] = 1;")}`,
      "f.h": "",
      ".clangd": "CompileFlags:\n  Add: [-DREAD]",
      "compile_flags.txt": "-DREAD",
      "compile_commands.json": '[{ "directory": ".", "file": "k.cl", "command": "clang -DREAD k.cl" }]',
      ".clang-tidy": "Checks: '*'",
      ".clang-format": "IndentWidth: 7",
    };
    expect(await analyze(files)).toEqual([]);
    expect(await editor.client.call("format", { ...program(files), file: "k.cl" })).toEqual({ edits: [] });
  });
});
