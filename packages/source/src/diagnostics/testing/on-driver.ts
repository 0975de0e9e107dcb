import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { buildProgram, releaseProgram } from "@clplay/cl-core";
import { useDriver } from "@clplay/cl-core/testing/drivers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { diagnose, type Sources } from "../index.ts";
import { marked, outline, sourcesOf } from "./helpers.ts";

export const kernel = (body: string) => `kernel void k(global int *o) {\n${body}\n}\n`;

/** Declares the tests that every real driver must pass, and returns the means to add its own. */
export function testOnDriver(driver: "pocl" | "oclgrind") {
  const { device, facts } = useDriver(driver);
  const home = process.cwd();
  const folder = mkdtempSync(join(tmpdir(), "clplay-test-"));
  beforeAll(() => process.chdir(folder));
  afterAll(() => {
    process.chdir(home);
    rmSync(folder, { recursive: true });
  });

  function build(files: string | Sources["files"], options = "", wrapper?: string) {
    const sources = sourcesOf(files, { wrapped: wrapper !== undefined });
    for (const [name, text] of Object.entries(sources.files)) {
      mkdirSync(dirname(join("inc0", name)), { recursive: true });
      writeFileSync(join("inc0", name), text);
    }
    const all = `-I inc0 ${options}`.trim();
    const { build, program } = buildProgram(device, { kind: "source", text: wrapper ?? sources.files["main.cl"] }, all);
    if (program) releaseProgram(program);
    const diagnostics = diagnose({ ...build, options: all }, sources, facts);
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    return { diagnostics, errors, marks: errors.map((error) => marked(error, sources)) };
  }

  test("marks the faulty token after tabs and wide characters, in a file with CRLF", () => {
    const { errors } = build(kernel("\t/* é漢😀 */ o[0] = missing;").replaceAll("\n", "\r\n"));
    expect(errors.map(outline)).toEqual(["error main.cl:2:20-27"]);
  });

  test("finds an error in a nested header whose name has a space and an accent", () => {
    const { errors } = build({
      "main.cl": '#include "lib/a.h"\n',
      "lib/a.h": '#include "../b é.h"\n',
      "b é.h": "\nint g() { return zz; }\n",
    });
    expect(errors.map(outline)).toEqual(["error b é.h:2:18-20"]);
  });

  test("gives physical lines under every kind of #line", () => {
    const use = (name: string) => `int f${name}() { return ${name}; }`;
    const { errors, marks } = build({
      "main.cl": [
        ...["#line 100", use("aa"), '# 7 "gen.y"', use("bb"), "#line 7", use("cc")],
        ...["/*", "#line 1", "*/", "#if 0", "#line 500", "#endif", use("dd"), '#include "h.h"', use("ee")],
      ].join("\n"),
      "h.h": `#ifndef H\n#line 1 "a\\\\b.h"\n${use("ff")}\n#endif\n`,
    });
    expect(marks).toEqual(["aa", "bb", "cc", "dd", "ff", "ee"]);
    expect(errors.map(({ line }) => line)).toEqual([2, 4, 6, 13, 3, 15]);
  });

  test("keeps a wrapper out of the places", () => {
    const { diagnostics } = build(kernel("o[0] = N;"), "", '#define N 1 + zz\n#include "main.cl"\n');
    expect(diagnostics.map(outline)).toEqual(["error main.cl:2:8-9", "note"]);
    expect(diagnostics[1].message).toContain("(in the defines)");
  });

  test("points a note at the macro's text", () => {
    const { diagnostics } = build(`#define V zz\n${kernel("o[0] = V;")}`);
    expect(diagnostics.map(outline)).toEqual(["error main.cl:3:8-9", "note main.cl:1:11-13"]);
  });

  test("does not take source text for a diagnostic", () => {
    const said = (source: string) => build(source).errors.map(({ line, message }) => `${line} ${message}`);
    expect(said("/*\ninput.cl:1:1: error: fake */ int f() { return zz; }")).toEqual([
      "2 use of undeclared identifier 'zz'",
    ]);
    expect(said("#error a.cl:1:2: error: x")).toEqual(["1 a.cl:1:2: error: x"]);
  });

  test("reports a warning of a successful build", () => {
    expect(build(kernel("o[0] = 1.5;")).diagnostics.map(outline)).toEqual(["warning main.cl:2:8-11"]);
  });

  test("names a built-in as the user wrote it, and keeps its overloads short", () => {
    const { diagnostics } = build(kernel("o[0] = sin(o, 1);"));
    expect(diagnostics[0].message).toBe("no matching function for call to 'sin'");
    expect(diagnostics.length).toBeLessThan(6);
    expect(diagnostics.slice(1).filter(({ file }) => file)).toEqual([]);
  });

  test.each([
    ["a vendor's option", kernel(""), "-cl-nv-verbose", /-cl-nv-verbose, an option of NVIDIA's\. Limit it/],
    ["a misspelt option", kernel(""), "-cl-mad-enabel", /-cl-mad-enabel, which is not a standard/],
    ["a -cl-std that it lacks", kernel(""), "-cl-std=CL2.2", /no -cl-std=CL2\.2\. It takes CL1\.1, CL1\.2/],
    ["half", kernel("half h = 1;"), "", /no half arithmetic/],
    ["double before 1.2", kernel("o[0] = 1.0;"), "-cl-std=CL1.1", /#pragma OPENCL EXTENSION cl_khr_fp64/],
    ["a collective", kernel("o[0] = work_group_reduce_add(1);"), "", /needs -cl-std=CL2\.0.*does not have it/],
    ["a global variable", `int count;\n${kernel("")}`, "", /program_scope_global_variables.*declared constant/],
    ["a pointer with no space", `void f(int *p) {}\n${kernel("f(o);")}`, "", /generic_address_space.*global int \*/],
    ["a pipe", "kernel void k(read_only pipe int p) {}", "", /^A pipe needs/],
    ["an extension", "#pragma OPENCL EXTENSION cl_amd_printf : enable\n", "", /lacks cl_amd_printf/],
    ["a no-break space", kernel("o[0]\u00a0= 1;"), "", /unusual space \(U\+00A0\)/],
    ["a zero-width space", kernel("o[0] \u200b= 1;"), "", /invisible character \(U\+200B\)/],
    ["a Greek question mark", kernel("o[0] = 1\u037e"), "", /U\+037E\), which only looks like ;/],
    ["curly quotes", kernel("printf(\u201chi\u201d);"), "", /U\+201C\), which only looks like "/],
    ["a Cyrillic letter", kernel("int \u0430 = 1;\no[0] = a;"), "", /a at main\.cl:2 holds .*U\+0430/],
    ["a missing header", '#include "gone.h"\n', "", /Add gone\.h/],
    ["a C header", "#include <stdio.h>\n", "", /no C library/],
    ["CUDA's keyword", "__global__ void k(int *o) {}", "", /CUDA.*use kernel/],
    ["CUDA's index", kernel("o[threadIdx.x] = 1;"), "", /get_local_id/],
    ["C's sqrtf", kernel("o[0] = sqrtf(4.0f);"), "", /sqrt takes every/],
    ["GLSL", "#version 450\n", "", /GLSL/],
  ])("says the cause of %s", (_, source, options, hint) => {
    expect(build(source, options).diagnostics.map((one) => one.hint)).toContainEqual(expect.stringMatching(hint));
  });

  return build;
}
