import { expect, test } from "vitest";
import { risksOf } from "../trust/index.ts";
import { describeOtherFile, unwrapped } from "./index.ts";

const K = 'kernel void k(global int *o) { printf(")"); o[0] = f(1); }';

/** What must become blanks stands between « and ». */
test.each([
  `«R"CL(»\n${K}\n«)CL"»\n`,
  `\uFEFF// it's "é"\r\n«R"(»#define N 1\r\nint f(int);\r\n«)"»\r\n// more\n«R"x(»${K}«)x"»\n// end`,
  `#pragma once\n«#include <string>»\n«static const std::string source = u8R"x(»${K}«)x";»`,
  `«MSTRINGIFY(»\n«\\n»#define N 1«\\n»\n${K}\n«)»\n#ifdef A\n«MSTRINGIFY(»int g();«);»\n#endif`,
  `#define CODE(...) #__VA_ARGS__\n«const char *source[] = CODE (»${K}«);»`,
  `«STRINGIFY(»int f(int x { return x; }«)»`,
  K,
  `#include "t.h"\nDEFINE(${K})`,
  'constant char *s = R"(a;)";',
  "const char name[] = STR(N);",
  `R"x(${K}`,
  `const char *a = R"(;)"; int main() {}`,
])("%j", (marked) => {
  const blanked = marked.replace(/«(.*?)»/g, (_, part) => " ".repeat(part.length));
  expect(unwrapped(marked.replace(/[«»]/g, ""))).toBe(blanked);
});

test("a wrapper hides no include from those who open a link", () => {
  for (const text of ['R"(#include "/x.h"\n)"', 'STRINGIFY(;\n\\n#include "/x.h"\n)'])
    for (const main of ["k.cl", "other.cl"])
      expect(risksOf({ version: 1, main, files: { "other.cl": "", "k.cl": text } }).join()).toContain("/x.h");
});

test.each([
  ["a.py", "print(1)", "a Python host program"],
  ["stdin.cl", "#!/bin/python\nimport pyopencl as cl", "a Python host program"],
  ["a.py", "from kernel_tuner import tune_kernel", "a Kernel Tuner script"],
  ["a.cpp", "void f() { clBuildProgram(p); }", "a C or C++ host program"],
  ["a.c", "int main (void) {}", "a C or C++ host program"],
  ["a.sim", "k.cl\nk\n1 1 1", "an Oclgrind simulation"],
  ["a.cl", `// clBuildProgram gets -DN\n${K}`, undefined],
])("%s with %j is %s", (name, text, kind) => {
  expect(/ is (.*?),/.exec(describeOtherFile(name, text) ?? "")?.[1]).toBe(kind);
});
