import { expect, it } from "vitest";
import { isValues, oneOrMany, sizesFrom, valuesFrom } from "./index.ts";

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
