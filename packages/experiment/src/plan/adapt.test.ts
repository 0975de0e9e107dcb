import { expect, test } from "vitest";
import { adaptDocument, adaptSetup, followingRenames, misfitsIn } from "./index.ts";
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
])("what still has a meaning stays when %s", (_, signature, kept) => {
  const { launches, buffers } = adaptSetup(setup, [kernelOf("k", signature)]);
  expect(launches).toEqual([{ ...launch, args: launch.args.filter(({ name }) => kept.includes(name)) }]);
  expect(buffers).toEqual(kept.includes("x") ? setup.buffers : {});
});

test.each(["int", "float4"])("a buffer keeps its input and its check when it is passed to %s*", (type) => {
  const own = { count: 64, init: { kind: "constant", value: 3 }, expect: { file: "x.csv" } };
  const kernels = [kernelOf("k", `global ${type}* x, float a`)];
  expect(adaptSetup({ ...setup, buffers: { x: { ...X, ...own } } }, kernels)).toEqual({
    ...setup,
    buffers: { x: own },
  });
});

test("each argument that is not used is told of", () => {
  expect(misfitsIn(setup, [kernelOf("k", "uint a")]).map(({ text }) => text)).toEqual([
    "What was set for x of k is not used: the kernel has no such parameter.",
    "What was set for a of k is not used: 0.5 is not a whole number, as uint needs.",
  ]);
});

test("arguments by position get their names, and a buffer that no launch takes is left out", () => {
  const unnamed = { buffers: { x: X, spare: X }, launches: [{ ...launch, args: [{ buffer: "x" }, { value: 0.5 }] }] };
  expect(adaptSetup(unnamed, [K])).toEqual(setup);
  for (const launches of [[], [{ kernel: "k" }]])
    expect(adaptSetup({ ...unnamed, launches }, [K])).toEqual({ buffers: { x: X }, launches });
});

test("a check stays when its reference kernel is gone, so that the run cannot pass without it", () => {
  const checked = { ...setup, buffers: { x: { ...X, expect: { reference: [{ kernel: "slow" }] } } } };
  expect(adaptSetup(checked, [K, { ...K, name: "slow" }])).toEqual(checked);
  expect(adaptSetup(checked, [K])).toEqual(checked);
});

test("a launch follows a renamed kernel or parameter, and no other change", () => {
  const named = (...names) => names.map((name) => ({ ...K, name }));
  const builtFrom = (kernels, body = "x[0] = a;") => ({
    kernels,
    source: kernels
      .map(
        ({ name, parameters }) => `// ${name}\nkernel void ${name}(${parameters.map((one) => one.name)}) { ${body} }`,
      )
      .join("\n"),
  });
  const after = (kernels, before = [K], body = undefined) =>
    followingRenames(builtFrom(before), builtFrom(kernels, body))(launch);
  expect(after(named("pasted"), [K], "x[0] = a * a;")).toBe(launch);
  expect(after(named("other", "j"), named("k", "other")).kernel).toBe("j");
  expect(after(named("ref2", "k2"), named("ref", "k")).kernel).toBe("k2");
  const renamed = (signature, body) => after([kernelOf("k", signature)], [K], body);
  expect(renamed("global float* y, float a", "y[0] = a;").args).toEqual([{ name: "y", buffer: "x" }, launch.args[1]]);
  expect(renamed("global float* y, float b", "y[0] = b;").args.map(({ name }) => name)).toEqual(["y", "b"]);
  expect(renamed("global float* x, float shift", "x[1] += shift;")).toBe(launch);
  expect(after(named("other"), named("k", "other"))).toBe(launch);
  for (const kernels of [
    named("one", "two"),
    [kernelOf("j", "global float* y, float a")],
    [kernelOf("k", "global float* y, float b")],
    [kernelOf("k", "global int* y, float a")],
  ])
    expect(after(kernels)).toBe(launch);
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
