import { expect, test } from "vitest";
import { risksOf } from "./index.ts";

const risks = (source, fields = {}) =>
  risksOf({ version: 1, main: "k.cl", ...fields, files: { "k.cl": source, "inc/a.h": "", ...fields.files } });

test("a document that keeps to itself has no risks", () => {
  const source = '#include "inc/a.h"\n#include <a.h>\n// #include "/etc/a.h"\n/* these include\n import */';
  expect(risks(source, { options: "-cl-mad-enable -I inc -DN=1", defines: { S: '"a b"' } })).toEqual([]);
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
