import { f16round } from "@petamoriken/float16";
import fc from "fast-check";
import { expect, it } from "vitest";
import { formatMean, formatScalar, parseValue, roundedTo } from "./index.ts";

it("prints a float short, and so that it reads back the same", () => {
  expect([0.1, 1e-30, 16777.217].map((x) => formatScalar(Math.fround(x), "float"))).toEqual([
    "0.1",
    "1e-30",
    "16777.217",
  ]);
  const readsBack = (x) => Object.is(Math.fround(Number(parseValue(formatScalar(x, "float")))), x);
  fc.assert(fc.property(fc.float({ noNaN: true, noDefaultInfinity: true }), readsBack), { seed: 1, numRuns: 20_000 });
});

it("rounds to half as the library does, at every tie and beside it", () => {
  const wrong = [];
  for (let exponent = -26; exponent <= 16; exponent++) {
    for (let step = 2048; step < 4096; step += 3) {
      const near = [1, -1, 1 + 2 ** -40, 1 - 2 ** -40].map((factor) => factor * step * 2 ** (exponent - 11));
      wrong.push(...near.filter((x) => !Object.is(roundedTo("half", x), f16round(x))));
    }
  }
  expect(wrong).toEqual([]);
});

it("keeps all whole digits of a mean", () => {
  const means = [34_359_869_440, 131_072.5, 0.123456789, "nan"];
  expect(means.map(formatMean)).toEqual(["34359869440", "131072.5", "0.123457", "nan"]);
});

it("reads values as people type them", () => {
  const texts = [" +1.5f", "0x10", "−2e3", "-Infinity", "18446744073709551615", "1,5", "1e999", ""];
  expect(texts.map(parseValue)).toEqual([
    1.5,
    16,
    -2000,
    "-inf",
    "18446744073709551615",
    undefined,
    undefined,
    undefined,
  ]);
});
