import { expect, test } from "vitest";
import { fileOfBytes } from "../data-files/index.ts";
import { planRun } from "./index.ts";
import { explainRefusal } from "./launch-rules.ts";
import { contextOf, DEVICE, kernelOf } from "./testing/context.ts";

const X = { type: "float", count: 64 };

/** Plans a kernel with one parameter, `p`. */
function plan({ takes = "global float*", argument = { buffer: "x" }, buffers = { x: X }, ...rest }) {
  const { kernel, device, options = "", steps = 1, ...launch } = rest;
  const context = contextOf([kernelOf("k", `${takes} p`, kernel)], { device: { ...DEVICE, ...device }, options });
  return planRun({ buffers, launches: [{ kernel: "k", global: [64], args: [argument], ...launch }] }, steps, context);
}

test("sizes are worked out from defines and from the local size", () => {
  const { launches, steps } = plan({
    global: ["(N + local0 - 1) / local0 * local0"],
    local: [16],
    offset: [0],
    steps: "N / 10",
  });
  expect([launches[0], steps]).toMatchObject([{ global: [112], local: [16], offset: [0] }, 10]);
});

test("an expression is evaluated at each step, and a value out of range names its step", () => {
  const [{ bytesAt }] = plan({ takes: "uchar", argument: { expr: "step * N" } }).launches[0].args;
  expect([...bytesAt(0), ...bytesAt(2)]).toEqual([0, 200]);
  expect(() => bytesAt(3)).toThrow("at step 3");
});

test("a buffer is writable only through a pointer that can write", () => {
  const writable = (takes) => plan({ takes }).buffers[0].writable;
  expect(["global float*", "global const float*", "constant float*"].map(writable)).toEqual([true, false, false]);
});

test("reading a buffer as other scalars is a warning, and as vectors it is not", () => {
  expect(plan({ takes: "global int*" }).warnings[0].message).toContain("a buffer of float, as int*");
  expect(plan({ takes: "global float4*" }).warnings).toEqual([]);
});

test("a row that a data file's reader skipped is a warning", () => {
  const context = { ...contextOf([]), openFile: () => fileOfBytes(Buffer.from("x\nmm\n1\n")) };
  const buffers = { x: { type: "float", init: { kind: "file", file: "x.csv" } } };
  const [{ message }] = planRun({ buffers, launches: [] }, 1, context).warnings;
  expect(message).toBe("Buffer x: x.csv: line 2 has no numbers, and was skipped.");
});

test("groups may be uneven only where the device and the language allow it", () => {
  const uneven = (nonUniformGroups, options) => () => plan({ local: [48], device: { nonUniformGroups }, options });
  expect(uneven(true, "-cl-std=CL3.0")().launches[0].local).toEqual([48]);
  expect(uneven(false, "-cl-std=CL3.0")).toThrow("does not divide");
  expect(uneven(true, "")).toThrow("does not divide");
  expect(uneven(true, "-cl-std=CL3.0 -cl-uniform-work-group-size")).toThrow("does not divide");
});

test.each([
  [{ nonUniformGroups: true }, "", "build with -cl-std=CL3.0."],
  [{ nonUniformGroups: true }, "-cl-std=CL3.0 -cl-std=CL1.2", "build with -cl-std=CL3.0."],
  [{ nonUniformGroups: true }, "-cl-std=CL2.0 -cl-uniform-work-group-size", "without -cl-uniform-work-group-size"],
  [{ extensions: ["cl_arm_non_uniform_work_group_size"] }, "", "with -cl-arm-non-uniform-work-group-size"],
  [{}, "-cl-std=CL3.0", "Test device cannot run a smaller last group"],
])("an uneven group's refusal names what would allow it: %j %s", (device, options, fix) => {
  expect(() => plan({ local: [48], device, options })).toThrow(fix);
});

test("C++ for OpenCL allows uneven groups", () => {
  const { launches } = plan({ local: [48], device: { nonUniformGroups: true }, options: "-cl-std=CLC++2021" });
  expect(launches[0].local).toEqual([48]);
});

test("a group past the kernel's reported limit is left to the driver, whose refusal is explained", () => {
  const [launch] = plan({ local: [64], kernel: { workGroupSize: 32, registers: 138 } }).launches;
  expect(explainRefusal(launch, -5)).toContain("At 138 registers each, 64 work-items need 8832 registers");
  expect(explainRefusal(launch, -4)).toBeUndefined();
  expect(explainRefusal(plan({ local: [64] }).launches[0], -5)).toBeUndefined();
});

const IMAGE = { x: { image: { order: "RGBA", channelType: "FLOAT" }, shape: [4, 4] } };
const LARGEST = { type: "uchar", count: DEVICE.maxAllocationBytes };

test.each([
  ["must be from 1", { global: [0] }],
  ["differ in dimensions", { local: [8, 8] }],
  ["differ in dimensions", { offset: [0, 0] }],
  ["is not its reqd_work_group_size", { local: [8], kernel: { requiredWorkGroupSize: [16, 1, 1] } }],
  ["does not divide", { kernel: { requiredWorkGroupSize: [48, 1, 1] } }],
  ["at most 32 work-items", { local: [64], device: { maxWorkGroupSize: 32 } }],
  ["limits are 256×256×64", { global: [1, 1, 128], local: [1, 1, 128] }],
  ["of local memory", { takes: "local int*", argument: { localBytes: 2 ** 15 }, kernel: { localMemoryBytes: 4 } }],
  ["for constant memory", { takes: "constant float*", buffers: { x: { ...X, count: 2 ** 15 } } }],
  ["takes a buffer, not a value", { argument: { value: 1 } }],
  ['no buffer "y"', { argument: { buffer: "y" } }],
  ["is a plain 2D image", { takes: "read_only image3d_t", buffers: IMAGE }],
  ["no image support", { takes: "read_only image2d_t", buffers: IMAGE, device: { images: false } }],
  ["needs normalized", { takes: "sampler_t", argument: { sampler: { addressing: "repeat" } } }],
  ['the type "Point" is not known', { takes: "Point", argument: { value: 0 } }],
  ["for one buffer", { buffers: { x: { ...LARGEST, type: "float" } } }],
  ["of memory", { buffers: { x: X, a: LARGEST, b: LARGEST } }],
  ["its input has 2", { buffers: { x: { ...X, init: { kind: "values", values: [1, 2] } } } }],
  ["expect has 3", { buffers: { x: { ...X, expect: { file: "e.csv" } } } }],
  ["does not have its count", { buffers: { x: { ...X, shape: [3, 3] } } }],
  ["no reference launch takes it", { buffers: { x: { ...X, expect: { reference: [] } } } }],
])("a broken rule is named: %s (case %#)", (message, given) => {
  expect(() => plan(given)).toThrow(message);
});
