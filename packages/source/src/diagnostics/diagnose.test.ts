import { describe, expect, test } from "vitest";
import { diagnose } from "./index.ts";
import { deviceWith, failedBuild, outline, sourcesOf } from "./testing/helpers.ts";

const TEXT = "kernel void k(global int*o){\no[0]=zz;\n}\n";
const MESSAGE = "use of undeclared identifier 'zz'";
const outlines = (log, sources = sourcesOf(TEXT), device = undefined) => failedBuild(log, sources, device).map(outline);

// These logs are written from descriptions of the formats, not recorded.
describe("other vendors' formats", () => {
  test.each([
    ["AMD on Windows", "C:\\Users\\José M\\AppData\\Local\\Temp\\OCL1234T5.cl"],
    ["ROCm", "/tmp/comgr-5f3a1c/input/CompileSource"],
    ["Intel GPU", "1"],
    ["Apple", "<program source>"],
    ["Apple silicon", "program_source"],
    ["Mali", "<source>"],
    ["Adreno", "BC-src-code"],
    ["old NVIDIA", ""],
  ])("%s", (_, name) => {
    expect(failedBuild(`${name}:2:6: error: ${MESSAGE}\n1 error generated.\n`, sourcesOf(TEXT))).toEqual([
      { severity: "error", message: MESSAGE, file: "main.cl", line: 2, column: 6, endColumn: 8 },
    ]);
  });

  test("an unknown name is the main file only if the log repeats its line", () => {
    expect(outlines(`new.cl:2:6: error: ${MESSAGE}\no[0]=zz;\n     ^\n`)).toEqual(["error main.cl:2:6-8"]);
    expect(outlines(`new.cl:2:6: error: ${MESSAGE}\nint a=zz;\n     ^\n`)).toEqual(["error"]);
  });

  test("AMD's legacy compiler wraps its text and gives no column", () => {
    const log = [
      '"/tmp/OCL77T1.cl", line 2: error: identifier "zz" is',
      "          undefined",
      "  o[0]=zz;",
      "       ^",
      "",
      '"/tmp/OCL77T1.cl", line 1: warning: ',
      "          unused",
      '1 error detected in the compilation of "/tmp/OCL77T1.cl".',
    ].join("\n");
    expect(failedBuild(log, sourcesOf(TEXT))).toEqual([
      { severity: "error", message: 'identifier "zz" is undefined', file: "main.cl", line: 2 },
      { severity: "warning", message: "unused", file: "main.cl", line: 1 },
    ]);
  });

  test.each([
    "ld.lld: error: undefined hidden symbol: zz\n>>> referenced by /tmp/comgr-1/input/linked.bc.o:(k)\nError: Creating the executable from LLVM IRs failed.",
    "error: undefined reference to `zz()'\nerror: backend compiler failed build.",
    "ptxas fatal   : Unresolved extern function '_Z2zzi'",
  ])("a link error has no place, and its note has: %s", (log) => {
    expect(outlines(log)).toEqual(["error", "note main.cl:2:6-8"]);
  });

  test("a line number from ptxas is not the source's", () => {
    const log =
      "ptxas application ptx input, line 2; error   : Unknown symbol 'x'\nptxas fatal   : Ptx assembly aborted due to errors";
    expect(failedBuild(log, sourcesOf(TEXT))).toEqual([
      { severity: "error", message: "ptxas: Unknown symbol 'x' (PTX line 2)" },
    ]);
  });

  test("a system header is named but not marked, even if the user has its namesake", () => {
    const log = "/System/Library/OpenCL/cl_kernel.h:1:1: error: bad";
    expect(failedBuild(log, sourcesOf({ "main.cl": TEXT, "cl_kernel.h": "x" }))).toEqual([
      { severity: "error", message: "bad (in cl_kernel.h:1)" },
    ]);
  });
});

describe("file names", () => {
  const names = ["kernels/a.cl", "kernels/h.h", "h.h", "common/x.h", "../up.h", "/abs/é y.h", "C:/sdk/z.h", "input.cl"];
  const sources = sourcesOf(Object.fromEntries(names.map((name) => [name, "x"])), {
    main: "kernels/a.cl",
    folders: { inc0: "kernels", inc1: "", inc10: "/abs" },
  });

  test.each([
    ["input.cl", "kernels/a.cl"],
    ["inc1/input.cl", "input.cl"],
    ["inc0/h.h", "kernels/h.h"],
    ["inc1/h.h", "h.h"],
    ["./inc0/../common/x.h", "common/x.h"],
    ["/tmp/some where/inc0/h.h", "kernels/h.h"],
    ["C:\\Temp\\b\\inc0\\h.h", "kernels/h.h"],
    ["inc1/../up.h", "../up.h"],
    ["inc10/é y.h", "/abs/é y.h"],
    ["/abs/é y.h", "/abs/é y.h"],
    ["C:\\sdk\\z.h", "C:/sdk/z.h"],
    ["inc0/unread.h", "kernels/unread.h"],
    ["constructor", undefined],
  ])("%s is %s", (logged, file) => {
    expect(failedBuild(`${logged}:1:1: error: x`, sources)[0].file).toBe(file);
    expect(failedBuild(`error: ${logged}:1:1: x`, sources)[0].file).toBe(file);
  });
});

describe("#line", () => {
  const twice = sourcesOf("#line 1\nint a = zz;\n#line 1\nint b = zz;\n");

  test("the echo decides between lines of one number", () => {
    const log = `3:1:9: error: ${MESSAGE}\n    1 | int b = zz;\n      |         ^~\n`;
    expect(outlines(log, twice)).toEqual(["error main.cl:4:9-11"]);
  });

  test("the platform tells Oclgrind from rusticl", () => {
    const sources = sourcesOf("#line 1\nzz\nzz\n");
    const log = `input.cl:2:1: error: ${MESSAGE}`;
    expect(outlines(log, sources, deviceWith({ platform: "Oclgrind" }))).toEqual(["error main.cl:2:1-3"]);
    expect(outlines(log, sources, deviceWith({ platform: "rusticl" }))).toEqual(["error main.cl:3:1-3"]);
  });

  test("no line is guessed after a number that a macro gives", () => {
    expect(outlines(`3:3:1: error: ${MESSAGE}`, sourcesOf("#line BASE\nzz\nyy\n"))).toEqual(["error main.cl"]);
  });
});

describe("markers", () => {
  test("cover the underlined range", () => {
    expect(outlines("<kernel>:2:1: error: x\no[0]=zz;\n^~~~ ~~\n")).toEqual(["error main.cl:2:1-5"]);
  });

  test("stay inside the file", () => {
    expect(outlines("1:2:90: error: x\n1:2:1: error: x", sourcesOf("\nabc"))).toEqual([
      "error main.cl:2:4",
      "error main.cl:2:1-4",
    ]);
    expect(outlines("1:2:1: error: x\n1:9:1: error: x", sourcesOf("abc"))).toEqual([
      "error main.cl:1:4",
      "error main.cl",
    ]);
  });
});

describe("the status decides", () => {
  test.each(["", "Build succeeded.\n"])("a failure with the log %j has an error", (log) => {
    expect(diagnose({ log, status: -46, call: "clCreateKernel", options: "" }, sourcesOf(TEXT))).toEqual([
      {
        severity: "error",
        message: "clCreateKernel failed with CL_INVALID_KERNEL_NAME (-46), and the log gives no cause",
      },
    ]);
  });

  test("a log in no known form is quoted", () => {
    expect(failedBuild("Compilation started\nOut of registers\n", sourcesOf(TEXT))[0].message).toBe(
      "clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE (-11): Out of registers",
    );
  });

  test("a success has no error", () => {
    const build = { log: "1:2:6: error: x", status: 0, call: "clBuildProgram", options: "" };
    expect(diagnose(build, sourcesOf(TEXT)).map(outline)).toEqual(["warning main.cl:2:6-8"]);
  });

  test("an error after thousands of warnings is kept", () => {
    const diagnostics = failedBuild(`${"1:1:1: warning: w\n".repeat(3000)}1:2:6: error: e\n`, sourcesOf(TEXT));
    expect(diagnostics).toHaveLength(1000);
    expect(diagnostics.slice(-2).map(({ message }) => message)).toEqual([
      "e",
      "the build log has 2002 more errors or warnings",
    ]);
  });
});
