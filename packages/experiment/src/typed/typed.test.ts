import { expect, it } from "vitest";
import { scopeOf } from "../expression/index.ts";
import { isValues, oneOrMany, scalarFrom, sizesFrom, valuesFrom } from "./index.ts";

it.each([
  ["1024", [1024]],
  ["64,64", [64, 64]],
  [" 64 x 64 ", [64, 64]],
  ["8×4X2", [8, 4, 2]],
  ["1 2 3", [1, 2, 3]],
  ["0x40", ["0x40"]],
  ["N / 4, roundUp(M, 8)", ["N / 4", "roundUp(M, 8)"]],
])("reads the sizes %j", (text, sizes) => expect(sizesFrom(text)).toEqual(sizes));

it.each(["", "1,,2", "1 2 3 4"])("refuses the sizes %j", (text) =>
  expect(() => sizesFrom(text)).toThrow("one to three sizes"),
);

it.each([
  ["1 2 3", [1, 2, 3]],
  ["[1, nan; -inf]", [1, "nan", "-inf"]],
  ['{"x": 1}, {"x": 2}', [{ x: 1 }, { x: 2 }]],
  [
    "[1, 2], [3, 4]",
    [
      [1, 2],
      [3, 4],
    ],
  ],
])("reads the values %j", (text, values) => expect([isValues(text), valuesFrom(text)]).toEqual([true, values]));

it("tells values from expressions and names, and says what is wrong with them", () => {
  expect(["N + 1", "4 - 1", "data.csv", ""].filter(isValues)).toEqual([]);
  expect([oneOrMany("0.5f"), oneOrMany("1,2")]).toEqual([0.5, [1, 2]]);
  expect(() => valuesFrom("1 two")).toThrow('"two" is not a number');
  expect(() => valuesFrom("{x: 1}")).toThrow("is not JSON");
});

const scalar = (type, text) => scalarFrom(text, { name: "a", type }, scopeOf({ N: 100 }));

it.each([
  ["float", "1/2", { value: 0.5 }],
  ["real", "-1.0f / 4", { value: -0.25 }],
  ["float2", "0,75", { value: [0, 75] }],
  ["float", "N / 4", { expr: "N / 4" }],
  ["int", "7/2", { expr: "7/2" }],
])("gives a %s the text %j", (type, text, argument) => expect(scalar(type, text)).toEqual({ name: "a", ...argument }));

it.each([
  ["float", "0,75", "with a point: 0.75"],
  ["float", "1/N", "would lose its fraction"],
  ["float", "step / 10", "would lose its fraction"],
  ["float", "1/0", "divides by zero"],
])("refuses a %s the text %j", (type, text, why) => expect(() => scalar(type, text)).toThrow(why));
