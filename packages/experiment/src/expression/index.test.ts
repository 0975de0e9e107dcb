import { expect, it } from "vitest";
import { constraintFrom, evaluate, scopeOf } from "./index.ts";

const scope = scopeOf({ N: 100, TILE: "16", AREA: "TILE * TILE", ZERO: 0, LOOP: "LOOP + 1", HALF: "0.5f" });

it.each([
  ["N / TILE", 6n],
  ["-7 / 2 + -7 % 2", -4n],
  ["roundUp(N, TILE)", 112n],
  ["min(N, AREA) + max(1, 2)", 102n],
  ["1 + 2 * 3 << 1", 14n],
  ["0x10u | 010 | 1UL", 25n],
  ["~5 & 7 ^ 1", 3n],
  ["ZERO && N / ZERO || !ZERO", 1n],
  ["N < 50 ? 1 : N < 200 ? 2 : 3", 2n],
  ["1 << 62", 2n ** 62n],
])("%s is %s", (text, value) => expect(evaluate(text, scope)).toBe(value));

it.each([
  ["N / ZERO", "divides by zero"],
  ["M", "M is not among the defines"],
  ["constructor", "not among the defines"],
  ["process.exit(1)", "is not expected there"],
  ["LOOP", "refers to itself"],
  ["HALF", '"0.5f" is not expected'],
  ["(N", "ends too soon"],
  ["1 << 64", "shifts by 64"],
  ["1+".repeat(9000), "too long"],
])("refuses case %#", (text, message) => expect(() => evaluate(text, scope)).toThrow(message));

const holds = (text) => constraintFrom(text, { scope: scopeOf({ A: 2, B: 4, C_CHAIN: "3 > 2 > 1" }) })();

it.each([
  ["2 <= A * B <= 4", false],
  ["2 <= A * B <= 8", true],
  ["1 < A < B < 4", false],
  ["8 > B > A", true],
  ["B == 4 == 2 * A", true],
  ["(2 <= A * B) <= 4", true],
  ["(A < B) == (B < 8)", true],
  ["A == 2 and B == 2", false],
  ["A == 1 and B == 1 or B == 4", true],
  ["not A == 1", true],
  ["not A == 2 or not not B", true],
  ["not A == 1 and B == 1", false],
  ["!A == 1", false],
  ["A == 2 or 1 / 0", true],
  ["C_CHAIN", false],
])("the constraint %s is %s", (text, value) => expect(holds(text)).toBe(value));

it("refuses a constraint that C and Python read differently, or that nests without end", () => {
  expect(() => holds("1 <= A == B <= 4")).toThrow("needs brackets");
  expect(() => holds(`${"not ".repeat(5000)}A`)).toThrow("nested too deeply");
});

it("reads any other expression as C does", () => {
  expect(evaluate("2 <= 8 <= 4", scope)).toBe(1n);
  expect(() => evaluate("N and N", scope)).toThrow('"and" is not expected');
});
