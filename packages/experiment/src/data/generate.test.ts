import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { builtinLayout, Elements, encodeElement, generatedContent, randomWord } from "./index.ts";

function valuesOf(init, type, count, firstElement = 0) {
  const layout = typeof type === "string" ? builtinLayout(type) : type;
  const elements = new Elements(layout, new Uint8Array(count * layout.size).fill(0xee));
  generatedContent(init, layout).fill(elements.bytes, firstElement);
  return Array.from({ length: elements.length }, (_, at) => elements.get(at));
}

/** The generator as docs/document.md gives it, in arithmetic that shares nothing with the product's. */
function word(seed, index) {
  const low = (x) => BigInt.asUintN(32, x);
  const mix = (x) => {
    const a = low((x ^ (x >> 16n)) * 0x85ebca6bn);
    const b = low((a ^ (a >> 13n)) * 0xc2b2ae35n);
    return b ^ (b >> 16n);
  };
  return mix(low(mix(low(BigInt(seed))) + BigInt(index + 1) * 0x9e3779b9n));
}

const record = {
  type: "Record",
  size: 24,
  slots: [
    { path: "tag", scalar: "char", offset: 0 },
    { path: "at.x", scalar: "float", offset: 8 },
    { path: "at.y", scalar: "float", offset: 12 },
    { path: "id", scalar: "ulong", offset: 16 },
  ],
};

describe("random, which is part of the format and must never change", () => {
  it("starts with these numbers", () => {
    expect([0, 1, 2].map((index) => randomWord(0, index))).toMatchInlineSnapshot(`
      [
        2462723854,
        1020716019,
        454327756,
      ]
    `);
    expect(valuesOf({ kind: "random", seed: 1 }, "float", 3)).toEqual(
      [0.31404465, 0.7981969, 0.61334074].map(Math.fround),
    );
    expect(valuesOf({ kind: "random", min: 0, max: 31 }, "uchar2", 3)).toEqual([18, 7, 3, 9, 9, 27]);
    expect(valuesOf({ kind: "random", max: "18446744073709551615" }, "ulong", 2)).toMatchInlineSnapshot(`
      [
        10577318415698411971n,
        4383941921255185025n,
      ]
    `);
  });

  it("follows the documented formulas, from any element on", () => {
    const check = (seed, first) => {
      const [w, other] = [word(seed, first), word(~seed, first)];
      const one = (type, range) => valuesOf({ kind: "random", seed, ...range }, type, 1, first)[0];
      expect(one("double", { min: -2, max: 5 })).toBe(-2 + 7 * (Number(w >> 8n) / 2 ** 24));
      expect(one("int", { min: -10, max: 10 })).toBe(-10 + Number((21n * w) >> 32n));
      expect(one("char", {})).toBe(Number(w >> 25n));
      expect(one("long", { min: -5, max: "9007199254740993" })).toBe(-5n + (((w << 32n) | other) % 9007199254740999n));
    };
    fc.assert(fc.property(fc.nat(2 ** 32 - 1), fc.nat(2 ** 30), check), { seed: 1 });
  });

  it("refuses a range that has no numbers", () => {
    expect(() => valuesOf({ kind: "random", min: 3, max: 2 }, "int", 1)).toThrow("min 3 is above the max 2");
    expect(() => valuesOf({ kind: "random", max: "inf" }, "float", 1)).toThrow("finite");
  });
});

it("counts a ramp over the flat values, and wraps integers", () => {
  expect(valuesOf({ kind: "ramp", start: 1, step: 0.5 }, "float3", 2)).toEqual([1, 1.5, 2, 2.5, 3, 3.5]);
  expect(valuesOf({ kind: "ramp", start: 254 }, "uchar", 3)).toEqual([254, 255, 0]);
  expect(valuesOf({ kind: "ramp", step: -1 }, "ulong", 2)).toEqual([0n, 2n ** 64n - 1n]);
  expect(valuesOf({ kind: "ramp", step: 2 ** 31 - 1 }, "int", 1, 2 ** 30 + 1)).toEqual([2 ** 30 - 1]);
  expect(valuesOf({ kind: "ramp", start: "9007199254740993" }, "long", 2)).toEqual([2n ** 53n + 1n, 2n ** 53n + 2n]);
  expect(valuesOf({ kind: "ramp" }, record, 5000).slice(-4)).toEqual([19_996 % 256, 19_997, 19_998, 19_999n]);
});

it("repeats a constant, and clears to zero", () => {
  expect(valuesOf({ kind: "constant", value: [1, 2, 3] }, "short3", 3)).toEqual([1, 2, 3, 1, 2, 3, 1, 2, 3]);
  expect(valuesOf({ kind: "constant", value: "-inf" }, "half2", 1)).toEqual([-Infinity, -Infinity]);
  expect(valuesOf({ kind: "zero" }, "int", 2)).toEqual([0, 0]);
});

it("takes a struct as a list, or as an object whose missing fields are 0", () => {
  const values = [[1, [2, 3], "18446744073709551615"], { at: { y: 7 } }];
  expect(valuesOf({ kind: "values", values }, record, 2)).toEqual([1, 2, 3, 2n ** 64n - 1n, 0, 0, 7, 0n]);
  expect(() => encodeElement({ mass: 1 }, record)).toThrow("Record has no field mass");
});

it.each([
  [256, "uchar", "256 is out of range for uchar (0 to 255)"],
  [-1, "uint", "out of range for uint"],
  [1.5, "int", "not a whole number"],
  ["nan", "int", "not a whole number"],
  [2 ** 60, "long", "write it as a string"],
  ["9223372036854775808", "long", "out of range for long"],
  [70_000, "half", "out of range for half"],
  [1e39, "float", "out of range for float"],
])("refuses %s as %s", (value, type, message) => {
  expect(() => valuesOf({ kind: "values", values: [value] }, type, 1)).toThrow(message);
});
