import { encode } from "fast-png";
import { describe, expect, test } from "vitest";
import { fileOfBytes } from "../data-files/index.ts";
import { completeSetup, planRun } from "./index.ts";
import { contextOf, kernelOf } from "./testing/context.ts";

const PNG = encode({ width: 50, height: 30, data: new Uint8Array(50 * 30 * 4) });

const passing = (kernel, buffers) => ({
  kernel,
  args: Object.entries(buffers).map(([name, buffer]) => ({ name, buffer })),
});

test("a buffer's input is zero unless it asks for a proposal", () => {
  const context = contextOf([kernelOf("k", "global const float* x, read_only image2d_t y")]);
  const buffersFor = (buffers) => completeSetup({ buffers, launches: [{ kernel: "k" }] }, context).buffers;
  const { x, y } = buffersFor({});
  const drawn = { view: "heatmap" };
  expect(buffersFor({ x: { ...drawn, propose: true }, y: { ...drawn, propose: true } })).toEqual({
    x: { ...x, ...drawn },
    y: { ...y, ...drawn },
  });
  expect(buffersFor({ x: drawn }).x.init).toBeUndefined();
});

test.each([
  ["global uchar4* out", "want.png"],
  ["write_only image2d_t out", "want.png"],
  ["global float* out", "want.csv"],
])("%s takes the shape of the expected %s, and so does the launch", (signature, file) => {
  const bytes = file.endsWith("png") ? PNG : new TextEncoder().encode(`${Array(50).fill(1)}\n`.repeat(30));
  const context = contextOf([kernelOf("k", signature)], {
    source: `kernel void k(${signature}) { int x = get_global_id(0), y = get_global_id(1); }`,
    openFile: () => fileOfBytes(bytes),
  });
  const setup = { buffers: { out: { propose: true, expect: { file } } }, launches: [{ kernel: "k" }] };
  const { buffers, launches } = planRun(completeSetup(setup, context), 1, context);
  expect([buffers[0].shape, launches[0].global]).toEqual([
    [50, 30],
    [50, 30],
  ]);
});

describe("two launches with a buffer between them", () => {
  const pair = "global const float* in, global float* out";
  const context = contextOf([
    kernelOf("first", `${pair}, float gain`),
    kernelOf("load", "global const float* source, global float* out"),
    kernelOf("second", pair),
    kernelOf("fused", `${pair}, float gain`),
  ]);
  const first = passing("first", { in: "data", out: "middle" });
  first.args.push({ name: "gain", value: 7 });
  const completed = (reference, start = first) =>
    completeSetup(
      {
        buffers: {
          data: { init: { kind: "file", file: "three.csv" } },
          middle: { propose: true },
          out: { expect: { reference } },
        },
        launches: [start, passing("second", { in: "middle" })],
      },
      context,
    );
  const lastArguments = (...given) =>
    completed(...given)
      .buffers.out.expect.reference.at(-1)
      .args.map(({ buffer, value }) => buffer ?? value);

  test("it follows the size of the input", () => {
    const { buffers, launches } = completed(undefined);
    expect([buffers.middle.count, ...launches.map(({ global }) => global)]).toEqual([3, [3], [3]]);
  });

  test("a fused reference gets the pipeline's input and scalars", () => {
    expect(lastArguments([{ kernel: "fused" }])).toEqual(["data", "out", 7]);
    const load = passing("load", { source: "data", out: "middle" });
    expect(lastArguments([{ kernel: "second" }], load)).toEqual(["data", "out"]);
  });

  test("a reference that fills that buffer itself goes on from it", () => {
    expect(lastArguments([first, { kernel: "second" }])).toEqual(["middle", "out"]);
  });
});
