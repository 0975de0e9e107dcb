import { expect, it } from "vitest";
import { randomWord } from "../data/index.ts";
import { scopeOf } from "../expression/index.ts";
import { bindInputs, conclusionOf, speedupOf } from "./index.ts";

/** `const float* x, int n` */
const kernel = (name, signature) => ({
  name,
  parameters: signature.split(", ").map((text) => {
    const [type, own] = text.replace("const ", "").split(" ");
    return { name: own, type, space: type.endsWith("*") ? "global" : "private", const: text.startsWith("const") };
  }),
});
const side = (signature, buffers = {}, args = undefined, rest = {}) => ({
  setup: { buffers, launches: [{ kernel: signature, args }] },
  kernels: [kernel(signature, signature)],
  scope: scopeOf({}),
  ...rest,
});
const floats = (rest) => ({ type: "float", count: "N", ...rest });
const first = side(
  "const float* a, const float* b, float* c, int n",
  {
    x: floats({ init: { kind: "ramp" } }),
    y: floats({ init: { kind: "random" } }),
    z: floats({ expect: { values: [] } }),
  },
  [{ buffer: "x" }, { buffer: "y" }, { buffer: "z" }, { expr: "N" }],
  { scope: scopeOf({ N: 8 }) },
);
const bound = (own) => bindInputs(first, own, "A");
const passed = ({ setup }) =>
  setup.launches[0].args.map(({ buffer, value, expr }) => buffer ?? value ?? expr).join(" ");

it.each([
  ["int n, float* c, const float* b, const float* a", "8 z y x", []],
  ["const float* y, const float* x, float* C, uint N", "y x z 8", []],
  ["float* out, const float* b, const float4* left, long size", "z y x 8", []],
  ["const float* p, const float* q, float* r, int n", "x y z 8", ["For p and q, that is a guess from their order."]],
  ["const float* a, const float* b, float* c, float* spare", "x y z spare", []],
])("pairs %s with the first's arguments", (signature, args, guesses) => {
  const binding = bound(side(signature));
  expect([passed(binding), binding.diagnostics.flatMap(({ hint }) => hint ?? [])]).toEqual([args, guesses]);
  expect(binding.setup.buffers.z).toEqual({ type: "float", count: 8 });
});

it("puts the first's inputs in place of a variant's own, and says so", () => {
  const own = (n) =>
    bound(side("const float* a, float* c, int n", { a: { count: 8, init: { kind: "zero" } } }, [{ name: "n", ...n }]));
  const literal = own({ value: 4 });
  expect([passed(literal), literal.setup.buffers.x.init]).toEqual(["x z 8", { kind: "ramp" }]);
  expect(literal.diagnostics.filter(({ message }) => message.includes("in place of its own"))).toHaveLength(2);
  expect(passed(own({ expr: "2 * 2" }))).toBe("x z 2 * 2");
});

it.each([
  [
    side("const float* a, float* c", { a: { count: "N" } }, [], { scope: scopeOf({ N: 16 }) }),
    "Its a has 16 values, and x of A has 8",
  ],
  [side("const float* a, float* c", {}, [], { steps: 2 }), "It has 2 steps"],
  [side("const int* a, float* c"), "x of A is a buffer of float"],
  [side("const float* p, float* c"), "Nothing tells what its p is"],
  [side("const float* a, float* c, int rows, int columns"), "Nothing tells what its rows is"],
])("refuses inputs that cannot be the same: %#", (own, reason) => {
  expect(() => bound(own)).toThrow(reason);
});

it("seldom takes noise for a gain, and finds a gain through slow moments that fall on both", () => {
  let draws = 0;
  const random = () => randomWord(7, draws++) / 2 ** 32;
  const compared = (factor, rounds) => {
    const moments = Array.from({ length: rounds }, () => (random() < 0.1 ? 3 : 1));
    const timed = (ms) => moments.map((slow) => [ms * slow * (1 + 0.2 * random() ** 2)]);
    return speedupOf(timed(1 / factor), timed(1));
  };
  for (const rounds of [6, 9, 12]) {
    const [even, faster] = [1, 2].map((factor) => Array.from({ length: 400 }, () => compared(factor, rounds)));
    expect(even.filter(({ withinNoise }) => !withinNoise).length).toBeLessThan(20);
    expect(faster.filter(({ speedupRange: [least, most] }) => least <= 2 && most >= 2).length).toBeGreaterThan(380);
    expect(faster.filter(({ withinNoise }) => !withinNoise).length).toBeGreaterThan(340);
  }
  const scattered = [1, 1, 1, 1, 9, 9].map((ms) => [ms, ms]);
  expect(speedupOf(Array(6).fill([0.01]), scattered).withinNoise).toBe(false);
  expect(compared(2, 5)).toEqual({ speedup: null });
});

it("names as faster only what is right and beyond noise", () => {
  const result = (name, speedup, withinNoise = false) => ({
    name,
    ok: speedup !== null,
    speedup,
    withinNoise,
    speedupRange: [speedup - 0.2, speedup + 0.2],
  });
  const some = [result("a", 1), result("b", null), result("c", 1.1, true), result("d", 0.5)];
  expect(conclusionOf(some)).toBe("No variant that matches a is faster beyond noise.");
  expect(conclusionOf([...some, result("e", 2), result("f", 2.1)])).toBe(
    "f matches a and is 2.10 times as fast. Within noise of it: e.",
  );
});
