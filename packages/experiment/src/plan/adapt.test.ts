import { expect, test } from "vitest";
import { adaptDocument, adaptSetup } from "./index.ts";
import { kernelOf } from "./testing/context.ts";

const X = { type: "float", count: 64 };
const launch = {
  kernel: "k",
  global: [64],
  args: [
    { name: "x", buffer: "x" },
    { name: "a", value: 0.5 },
  ],
};
const setup = { buffers: { x: X }, launches: [launch] };
const K = kernelOf("k", "global float* x, float a");

test.each([
  ["a parameter is added", "int n, global float* x, float a", ["x", "a"]],
  ["the order changes", "float a, global float* x", ["x", "a"]],
  ["a parameter is renamed", "global float* y, float a", ["a"]],
  ["a value no longer fits", "global float* x, int a", ["x"]],
  ["a value becomes a pointer", "global float* x, global float* a", ["x"]],
  ["the scalar type changes", "global int* x, float a", ["a"]],
  ["vectors would overrun the buffer", "global float4* x, float a", ["a"]],
])("what still has a meaning stays when %s", (_, signature, kept) => {
  const { launches, buffers } = adaptSetup(setup, [kernelOf("k", signature)]);
  expect(launches).toEqual([{ ...launch, args: launch.args.filter(({ name }) => kept.includes(name)) }]);
  expect(buffers).toEqual(kept.includes("x") ? setup.buffers : {});
});

test("arguments by position get their names, and a spare buffer stays while nothing is dropped", () => {
  const unnamed = { buffers: { x: X, spare: X }, launches: [{ ...launch, args: [{ buffer: "x" }, { value: 0.5 }] }] };
  expect(adaptSetup(unnamed, [K])).toEqual({ buffers: unnamed.buffers, launches: [launch] });
});

test("an expectation goes with its reference kernel", () => {
  const checked = { ...setup, buffers: { x: { ...X, expect: { reference: [{ kernel: "slow" }] } } } };
  expect(adaptSetup(checked, [K, { ...K, name: "slow" }])).toEqual(checked);
  expect(adaptSetup(checked, [K])).toEqual(setup);
});

test("steps go with the last launched kernel", () => {
  const document = { version: 1, main: "k.cl", files: {}, steps: 5, ...setup };
  expect(adaptDocument(document, [K])).toEqual(document);
  expect(adaptDocument(document, [])).toEqual({ version: 1, main: "k.cl", files: {}, buffers: {}, launches: [] });
});

test("a sweep follows its launch, and goes with the last of the kernels", () => {
  const tune = { defines: { T: [1, 2] }, local: [[8]], launch: 1 };
  const sweepWith = (kernels, own = tune, source = "") =>
    adaptDocument({ ...setup, files: { "k.cl": source }, launches: [{ kernel: "first" }, launch], tune: own }, kernels)
      .tune;
  const first = { ...K, name: "first" };
  expect(sweepWith([first, K])).toEqual(tune);
  expect(sweepWith([K])).toEqual({ ...tune, launch: 0 });
  expect(sweepWith([first])).toEqual({ defines: tune.defines });
  expect(sweepWith([first, K], { ...tune, launch: 2 })).toEqual({ defines: tune.defines });
  expect(sweepWith([{ ...K, name: "other" }])).toBeUndefined();
  expect(sweepWith([{ ...K, name: "renamed" }], tune, "int tile[T];")).toEqual({ ...tune, launch: 0 });
});
