import { expect, test } from "vitest";
import { risksOf } from "./index.ts";

const risks = (source, fields = {}) =>
  risksOf({ version: 1, main: "k.cl", ...fields, files: { "k.cl": source, "inc/a.h": "", ...fields.files } });

test("a document that keeps to itself has no risks", () => {
  const source = '#include "inc/a.h"\n#include <a.h>\n// #include "/etc/a.h"\n/* these include\n import */';
  expect(risks(source, { options: "-cl-mad-enable -I inc -DN=1", defines: { S: '"a b"' } })).toEqual([]);
});

test("ordinary macros and tests are no risk", () => {
  const lines = [
    '#if defined(__has_include) && __has_include("inc/a.h")',
    '#define VECTOR(a, s) _Pragma("unroll") a##s m; // asm',
    "#endif",
  ];
  expect(risks(lines.join("\n"))).toEqual([]);
});

test("a fault in one platform's options hides no other risk", () => {
  const found = risks('#include "/etc/a.h"', { options: "-Xclang", platformOptions: { nowhere: "-D" } });
  expect(found.join()).toMatch(/-Xclang.*\/etc\/a\.h.*needs a value/);
});

test.each([
  ['#include "/etc/a.h"', {}, "/etc/a.h"],
  ['#include "../a.h"', {}, "../a.h"],
  ["#include <stdio.h>", {}, "stdio.h"],
  ["#include NAME", {}, "NAME"],
  ['\0#include "/etc/a.h"', {}, "/etc/a.h"],
  ['auto s = R"(")/*)";\n#include "/etc/a.h"\n// */', {}, "/etc/a.h"],
  [`int x = 1 ??' 2; char c = '/*';\n#/**/include "/etc/a.h"`, {}, "/etc/a.h"],
  ['#inc\\\n\rlude "/etc/a.h"', {}, "/etc/a.h"],
  ['\\u00a0#include "/etc/a.h"', {}, "/etc/a.h"],
  ['// ??/\n#include "/etc/a.h"', {}, "/etc/a.h"],
  ['#pragma GCC dependency "/etc/a.h"', {}, "/etc/a.h"],
  ["#if H\n#endif", { defines: { H: '__has_include("/etc/a.h")' } }, "/etc/a.h"],
  ['__asm__(".inc" "lude \\"/etc/a.h\\"");', {}, "assembly"],
  ["#define C(a, b) a##b\nC(__as, m__)(TEXT);", {}, "assembly"],
  ["A(TEXT);", { platformOptions: { other: "-DA=__asm" } }, "assembly"],
  ['#define C(a, b) a%:%:b\n#if C(__has_, include)("/etc/a.h")', {}, "__has_include"],
  ['#define H __has_include\n#if H("/etc/a.h")', {}, "__has_include"],
  ['#define P(x) _Pragma(#x)\nP(GCC dependency "/etc/a.h")', {}, "dependency"],
  ["", { files: { "unused.cl": '#include "/etc/a.h"' } }, "/etc/a.h"],
  ["", { options: "-I /etc" }, "-I /etc"],
  ["", { options: "-Xclang -load" }, "-Xclang"],
  ["", { platformOptions: { other: "-fplugin=a.so" } }, "-fplugin"],
  ["", { options: '"' }, "never closed"],
  ["", { options: "-Ia ".repeat(300) }, "256 folders"],
  [{ base64: "AAAA" }, {}, "compiled binary"],
])("%j needs confirmation (case %#)", (source, fields, named) => {
  expect(risks(source, fields).join("\n")).toContain(named);
});
