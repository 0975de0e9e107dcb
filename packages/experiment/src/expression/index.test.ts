import { expect, it } from "vitest";
import { evaluate, scopeOf } from "./index.ts";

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
