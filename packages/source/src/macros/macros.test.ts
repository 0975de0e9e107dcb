import { expect, test } from "vitest";
import { macroUseIn } from "./index.ts";

test.each([
  ['// X\nchar *s = "X"; int XX;', "never", [], []],
  ["int a = X;", "surely", [], []],
  ["#if X > 1\n#endif", "surely", [], []],
  ["#if 0\nX\n#endif", "maybe", [], []],
  ["#define Y X", "maybe", [], []],
  ["#ifdef X\n#endif", "tested", [], []],
  ["#ifndef X\n#define X 4 // four\n#endif\nX", "surely", ["4"], []],
  ["#if !defined(X)\n#  if A\n#define X 1\n#  else\n#define X 2\n#  endif\n#endif", "tested", ["1", "2"], []],
  ["#ifdef X\n#elif A\n#else\n#define X 1\n#endif", "tested", ["1"], []],
  ["#ifndef X\n#else\n#define X 1\n#endif", "tested", [], [3]],
  ["#ifndef X\n#endif\n#define X 1", "tested", [], [3]],
  ["#ifndef GUARD\r\n#def\\\r\nine X 1\r\n#endif", "never", [], [2]],
  ["#undef X\n#ifndef X\n#define X 1\n#endif", "tested", ["1"], [1]],
  ['#undef X\n#include "a.h"', "never", [], [1]],
  ["int a = X;\n#undef X", "surely", [], []],
])("%j reads X: %s", (text, read, defaults, lines) => {
  const use = macroUseIn(text, "X");
  expect([use.read, use.defaults, use.overrides.map(({ line }) => line)]).toEqual([read, defaults, lines]);
});
