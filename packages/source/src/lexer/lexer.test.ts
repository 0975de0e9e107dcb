import fc from "fast-check";
import { expect, test } from "vitest";
import { directivesIn, directiveTokens, isBraceOrSemicolon, outline, tokenize, withoutComments } from "./index.ts";
import { hostileText, PIECES } from "./testing/texts.ts";

const textsOf = (source) => [...tokenize(source)].map(({ text }) => text);

test("a token has its cleaned text and its place in the source", () => {
  expect([...tokenize("\\\n/**/ ??=de\\\r\nfine\\\n\n<%")]).toEqual([
    { kind: "punctuator", text: "#", start: 7, end: 10, firstOnLine: true, inDirective: true },
    { kind: "name", text: "define", start: 10, end: 19, firstOnLine: false, inDirective: true },
    { kind: "punctuator", text: "{", start: 22, end: 24, firstOnLine: true, inDirective: false },
  ]);
});

test.each([
  ["0xe+1 1.2.3f 1e+-2", ["0xe+1", "1.2.3f", "1e+", "-", "2"]],
  ["a<b>c", ["a", "<", "b", ">", "c"]],
  ["#if __has_include(<a//b>)", ["#", "if", "__has_include", "(", "<a//b>", ")"]],
  ["#pragma GCC dependency <a>", ["#", "pragma", "GCC", "dependency", "<a>"]],
  ["#include <a // b", ["#", "include", "<", "a"]],
  ["#error don't /* go\nx", ["#", "error", "don't /* go", "x"]],
  ["\uFEFFa\u00A0b\0“c” 😀", ["a", "b", "“", "c”", "😀"]],
])("%j is split as clang splits it", (source, texts) => {
  expect(textsOf(source)).toEqual(texts);
});

test("a directive runs on through splices and comments", () => {
  const [define, empty, marker] = directivesIn('x # no\n#define A /*\n*/ 1 \\\n 2 // c\n#\n# 3 "f"');
  expect([define.name, ...define.operands.map(({ text }) => text)]).toEqual(["define", "A", "1", "2"]);
  expect([define.start, define.end, empty.name, marker.name]).toEqual([7, 29, "", "3"]);
});

test("the quick ways through a text agree with the slow one", () => {
  const agree = fc.property(hostileText, (text) => {
    const all = [...tokenize(text)];
    expect([...directiveTokens(text)]).toEqual(all.filter(({ inDirective }) => inDirective));
    expect([...outline(text)]).toEqual(all.filter((token) => token.inDirective || isBraceOrSemicolon(token)));
    const solid = (parts) => parts.replace(/\s/g, "");
    const written = all.map(({ start, end }) => withoutComments(text.slice(start, end)));
    expect(solid(withoutComments(text))).toBe(solid(written.join("")));
  });
  fc.assert(agree, { seed: 3, numRuns: 5000 });
});

// Quadratic cost would need minutes for each of these, and so fail by the test's time-out.
test("a long run of any repeated piece is read", () => {
  const pieces = [...PIECES, "__has_include(<", "\\ ", "\u2028", "1e+"];
  const mixed = fc.array(fc.constantFrom(...pieces), { minLength: 2, maxLength: 4 }).map((parts) => parts.join(""));
  for (const unit of [...pieces, ...fc.sample(mixed, { seed: 4, numRuns: 20 })]) {
    for (const lead of ["x ", "#if "]) {
      const text = lead + unit.repeat(2 ** 18 / unit.length);
      let end = 0;
      for (const token of tokenize(text)) end = token.start >= end ? token.end : Number.NaN;
      expect(end).toBeLessThanOrEqual(text.length);
      expect(withoutComments(text).startsWith(lead)).toBe(true);
    }
  }
});
