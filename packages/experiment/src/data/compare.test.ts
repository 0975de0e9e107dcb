import { expect, it } from "vitest";
import { AGREEMENT, builtinLayout, Comparer, Elements, StatsCollector, valuesContent } from "./index.ts";

function elementsOf(type, values) {
  const layout = builtinLayout(type);
  const { count, fill } = valuesContent(values, layout);
  const bytes = new Uint8Array(count * layout.size);
  fill(bytes, 0);
  return new Elements(layout, bytes);
}

function compare(type, actual, expected, allowance, firstElement = 0) {
  const comparer = new Comparer("x", allowance);
  comparer.add(elementsOf(type, actual), elementsOf(type, expected), firstElement);
  return comparer.comparison;
}

it.each([
  ["float", 1, 1 + 2 ** -23, {}, false],
  ["float", 1, 1.5, { abs: 0.5 }, true],
  ["float", 1, 1.5, { abs: 0.49 }, false],
  ["float", 99, 100, { rel: 0.01 }, true],
  ["float", 100, 99, { rel: 0.01 }, false],
  ["float", 1, 1 + 2 ** -22, { ulp: 2 }, true],
  ["float", 1, 1 + 2 ** -22, { ulp: 1 }, false],
  ["float", -(2 ** -149), 2 ** -149, { ulp: 2 }, true],
  ["float", -1, 1, { ulp: 1000 }, false],
  ["double", 1, 1 + 2 ** -51, { ulp: 2 }, true],
  ["double", 1, 1 + 2 ** -51, { ulp: 1 }, false],
  ["half", 1, 1 + 2 ** -10, { ulp: 1 }, true],
  ["float", "nan", "nan", {}, true],
  ["float", "nan", 1, { abs: 1e30 }, false],
  ["float", "inf", "inf", {}, true],
  ["float", 1, "inf", { rel: 1 }, false],
  ["ulong", "9007199254740993", "9007199254740992", {}, false],
  ["ulong", "9007199254740993", "9007199254740992", { abs: 1 }, true],
  ["int", 1_000_001, 1_000_000, AGREEMENT, false],
  ["float", 1_000_001, 1_000_000, AGREEMENT, true],
])("%s %s against %s with %j passes: %s", (type, actual, expected, allowance, ok) => {
  expect(compare(type, [actual], [expected], allowance).ok).toBe(ok);
});

it("counts every mismatch and places the first ten, across blocks and chunks", () => {
  const expected = Array.from({ length: 30_000 }, (_, at) => at);
  const actual = expected.map((value) => (value >= 29_000 ? -1 : value));
  const { mismatches, first } = compare("float3", actual, expected, {}, 100);
  expect([mismatches, first.length, first[0]]).toEqual([1000, 10, { index: 29_300, actual: -1, expected: 29_000 }]);
});

it.each([
  ["float", [3, "nan", -1, 1], { min: -1, max: 3, mean: 1, nans: 1 }],
  ["half", ["nan"], { min: "nan", max: "nan", mean: "nan", nans: 1 }],
  ["float", [3, "inf", "nan", -1], { min: -1, max: "inf", mean: "inf", nans: 1, finite: { min: -1, max: 3 } }],
  ["float", ["-inf", "inf"], { min: "-inf", max: "inf", mean: "nan", nans: 0 }],
  ["long", [-3, 7], { min: "-3", max: "7", mean: 2, nans: 0 }],
  [
    "ulong",
    ["18446744073709551614", "18446744073709551615", "18446744073709551613"],
    { min: "18446744073709551613", max: "18446744073709551615", mean: 2 ** 64, nans: 0 },
  ],
])("sums up %s %j", (type, values, stats) => {
  const collector = new StatsCollector();
  collector.add(elementsOf(type, values));
  expect(collector.stats).toEqual(stats);
});
