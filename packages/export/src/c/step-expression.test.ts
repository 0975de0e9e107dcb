import { scopeOf } from "@clplay/experiment/expression";
import { expect, test } from "vitest";
import { arithmeticOf, usesStep } from "../program/arithmetic.ts";
import { formulaOf } from "./numbers.ts";

const scope = scopeOf({ N: "4 << 2", BACK: "-3", NEXT: "step + 1", LOOP: "LOOP" });

test("finds step through defines, also where one refers to itself", () => {
  expect(["step", "2 * NEXT", "N", "steps", "LOOP"].filter((text) => usesStep(text, scope))).toEqual([
    "step",
    "2 * NEXT",
  ]);
});

test.each([
  ["step", "step"],
  ["N*step%010", "16 * step % 8"],
  ["2 * NEXT", "2 * (step + 1)"],
  ["step--BACK", "step - - -3"],
  ["100000 * 100000 * step", "100000LL * 100000LL * step"],
])("writes %s as C", (text, c) => expect(formulaOf(arithmeticOf(text, scope, 100))).toBe(c));

test.each(["step & 1", "max(step, 3)", "step * 6364136223846793005 % 1000"])("leaves %s to a table", (text) =>
  expect(arithmeticOf(text, scope, 100)).toBeUndefined(),
);
