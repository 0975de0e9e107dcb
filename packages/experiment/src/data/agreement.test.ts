import { describe, expect, it } from "vitest";
import { AGREEMENT, builtinLayout, Comparer, Elements, randomWord } from "./index.ts";

const FLT_MAX = 3.4028235e38;
const uniform = (seed, at) => randomWord(seed, at) / 2 ** 32;
const floats = (length, valueAt) => Float32Array.from({ length }, (_, at) => valueAt(at));

function mismatches(actual, expected, type = "float") {
  const comparer = new Comparer("x", AGREEMENT);
  const [a, b] = [actual, expected].map(({ buffer }) => new Elements(builtinLayout(type), new Uint8Array(buffer)));
  comparer.add(a, b, 0);
  return comparer.comparison.mismatches;
}

/** Each is given a value's place and an ordinary value for it. */
const SURROUNDINGS = {
  nothing: (_, value) => value,
  "one sentinel": (at, value) => (at === 0 ? FLT_MAX : value),
  "half sentinels": (at, value) => (uniform(9, at) < 0.5 ? FLT_MAX : value),
  "nearly all sentinels, of two kinds": (at, value) => (at % 20 === 7 ? value : at % 2 ? 1e30 : FLT_MAX),
  "outliers that all differ": (at, value) => (at % 2 ? value : 1e20 * (1 + uniform(9, at))),
  "NaNs and infinities": (at, value) => [Number.NaN, value, Infinity, -Infinity][at % 4],
  "mostly zeros": (at, value) => (at % 50 === 7 ? value : 0),
  "rows of very different sizes": (at, value) => value * 2 ** (8 * (at >> 8) - 60),
};

describe.each(Object.entries(SURROUNDINGS))("among %s", (_, placed) => {
  const [COUNT, TERMS] = [4096, 2048];
  const sums = (order) =>
    floats(COUNT, (at) => {
      let sum = 0;
      for (let term = 0; term < TERMS; term++) sum = Math.fround(sum + Math.fround(uniform(at, order(term)) - 0.5));
      return placed(at, sum);
    });

  it("sums that cancel agree in another order", () => {
    const [forwards, backwards] = [sums((term) => term), sums((term) => TERMS - 1 - term)];
    expect(backwards).not.toEqual(forwards);
    expect(mismatches(backwards, forwards)).toBe(0);
  });

  it.each([
    ["values that differ", (at) => 1 + uniform(1, at)],
    ["one value", () => 1],
  ])("an error of one in a thousand shows in each of %s", (_, valueAt) => {
    const [right, wrong] = [1, 1.001].map((factor) => floats(COUNT, (at) => placed(at, factor * valueAt(at))));
    const differing = right.filter((value, at) => !Object.is(value, wrong[at])).length;
    expect(differing).toBeGreaterThan(50);
    expect(mismatches(wrong, right)).toBe(differing);
  });
});

it.each([
  ["in order", (at) => 10 ** (30 - (60 * at) / 4096)],
  ["in no order", (at) => 10 ** (30 - 60 * uniform(1, at))],
])("holds the smallest of values that span many magnitudes %s to their own size", (_, valueAt) => {
  expect(
    mismatches(
      floats(4096, (at) => 1.01 * valueAt(at)),
      floats(4096, valueAt),
    ),
  ).toBe(4096);
});

it("takes no scale from sentinels beside zeros, or from another field", () => {
  const beside = (value) => floats(1024, (at) => (at % 2 ? FLT_MAX : value));
  expect(mismatches(beside(5), beside(0))).toBe(512);
  expect(mismatches(Float32Array.of(FLT_MAX, 5), Float32Array.of(FLT_MAX, 0))).toBe(1);
  const fields = (factor) => floats(4096, (at) => (1 + uniform(1, at)) * (at % 16 ? 1e9 : factor));
  expect(mismatches(fields(1.001), fields(1), "float16")).toBe(256);
});

it("finds one wrong value among a million sentinels", () => {
  const lone = (value) => floats(2 ** 20, (at) => (at === 777_777 ? value : FLT_MAX));
  expect(mismatches(lone(0.49), lone(173.7))).toBe(1);
});

it("lets a device flush denormals", () => {
  expect(mismatches(Float32Array.of(0, 0), Float32Array.of(1e-40, 1e-37))).toBe(1);
});
