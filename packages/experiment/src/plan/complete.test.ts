import { describe, expect, test } from "vitest";
import { completeSetup, planRun, withLaunch } from "./index.ts";
import { contextOf, kernelOf } from "./testing/context.ts";

/** Completes the kernel `k`, and makes sure that the outcome breaks no rule. */
function complete(signature, body, { buffers = {}, kernel, before = "", ...launch } = {}) {
  const source = `${before}\nkernel void k(${signature}) { ${body} }`;
  const context = contextOf([kernelOf("k", signature, kernel)], { source });
  const setup = completeSetup({ buffers, launches: [{ kernel: "k", ...launch }] }, context);
  planRun(setup, 1, context);
  expect(completeSetup(setup, context)).toEqual(setup);
  const [{ args, global, local }] = setup.launches;
  return {
    buffers: setup.buffers,
    global,
    local,
    args: Object.fromEntries(args.map(({ name, ...rest }) => [name, rest])),
  };
}

const SAXPY = [
  "float a, global const float* x, global float* y, int n",
  "int i = get_global_id(0); if (i < n) y[i] = a * x[i];",
];

describe("proposals", () => {
  test("sizes agree, inputs are filled and outputs are zero", () => {
    expect(complete(...SAXPY)).toEqual({
      global: [1024],
      args: { a: { value: 2 }, x: { buffer: "x" }, y: { buffer: "y" }, n: { value: 1024 } },
      buffers: {
        x: { type: "float", count: 1024, init: { kind: "ramp" } },
        y: { type: "float", count: 1024, init: { kind: "zero" } },
      },
    });
  });

  test.each([
    ["a parameter", { args: [{ name: "n", value: 3 }] }],
    ["the global size", { global: [3] }],
    ["a buffer's values", { buffers: { x: { init: { kind: "values", values: [1, 2, 3] } } } }],
    ["a data file", { buffers: { x: { init: { kind: "file", file: "x.csv" } } } }],
  ])("%s settles the other sizes", (_, given) => {
    expect(complete(...SAXPY, given)).toMatchObject({
      global: [3],
      args: { n: { value: 3 } },
      buffers: { y: { count: 3 } },
    });
  });

  test("the global size is rounded up to the local one, and the data is not", () => {
    const { global, buffers } = complete(...SAXPY, { local: [64], args: [{ name: "n", expr: "N" }] });
    expect([global, buffers.y.count]).toEqual([[128], 100]);
  });

  test("each matrix of a product gets its own shape", () => {
    const { global, buffers } = complete(
      "global const float* a, global const float* b, global float* c, int m, int n, int k",
      `int x = get_global_id(0); int y = get_global_id(1); if (x >= n || y >= m) return; float sum = 0;
       for (int i = 0; i < k; i++) sum += a[y * k + i] * b[i * n + x]; c[y * n + x] = sum;`,
      { args: Object.entries({ m: 2, n: 3, k: 5 }).map(([name, value]) => ({ name, value })) },
    );
    expect([global, buffers.a.shape, buffers.b.shape, buffers.c.shape].map(String)).toEqual([
      "3,2",
      "5,2",
      "3,5",
      "3,2",
    ]);
  });

  test("a strided index and a histogram get room", () => {
    const body = "int i = get_global_id(0); atomic_inc(&bins[rgb[3 * i]]);";
    const { buffers } = complete("global const uchar* rgb, global int* bins", body, { global: [10] });
    expect([buffers.rgb.count, buffers.bins.count]).toEqual([30, 256]);
  });

  test("local memory follows the local size, which follows a tile and the kernel's limit", () => {
    const scratch = complete("local float4* s", "s[get_local_id(0)] = 0;", { kernel: { workGroupSize: 48 } });
    expect(scratch).toMatchObject({ local: [32], args: { s: { localBytes: "local0 * 16" } } });
    const body = "local float tile[T][2 * T]; o[get_global_id(1)] = 0;";
    expect(complete("global float* o", body, { before: "#define T 4" }).local).toEqual([8, 4]);
  });

  test("a required size shapes the launch, and is not written down", () => {
    const { global, local } = complete("global int* o", "", { kernel: { requiredWorkGroupSize: [10, 3, 1] } });
    expect([global, local]).toEqual([[70, 66], undefined]);
  });

  test("an image's channels suit the function that uses it", () => {
    const signature = "read_only image2d_t src, write_only image2d_t dst, sampler_t s";
    const { buffers, args } = complete(signature, "write_imagef(dst, p, convert_float4(read_imageui(src, s, p)));");
    expect([buffers.src.image.channelType, buffers.dst.image.channelType]).toEqual(["UNSIGNED_INT8", "FLOAT"]);
    expect([buffers.src.shape, args.s.sampler.filter]).toEqual([[64, 64], "nearest"]);
  });

  test("clues come from the kernel's own body, whatever comments and literals hold", () => {
    const before = 'void other(void) { get_global_id(2); }\nconstant char s[] = "void k() {";\nvoid k(global int* o);';
    const body = `/* get_global_id(2) } */ char c = '}'; o[get_global_id(1)] = c;`;
    expect(complete("global int* o", body, { before }).global).toEqual([64, 64]);
  });
});

describe("several launches", () => {
  const kernels = [
    kernelOf("f", "global float* x, float a"),
    kernelOf("g", "global float* x, float a"),
    kernelOf("h", "global int* x"),
  ];
  const completed = (launches, buffers = {}) => completeSetup({ buffers, launches }, contextOf(kernels));

  test("they share a buffer of one name, unless its type differs", () => {
    const { launches } = completed(kernels.map(({ name }) => ({ kernel: name })));
    expect(launches.map(({ args }) => args[0].buffer)).toEqual(["x", "x", "x2"]);
  });

  test("a reference takes what it leaves open from the launch that it checks", () => {
    const launch = { kernel: "f", global: [7], args: [{ name: "a", value: 5 }] };
    const { buffers, launches } = completed([launch], { x: { expect: { reference: [{ kernel: "g" }] } } });
    expect(buffers.x.expect.reference).toEqual([{ ...launches[0], kernel: "g" }]);
  });

  test.each([
    [{ kernel: "z" }, 'no kernel "z". It has: f, g, h'],
    [{ kernel: "f", args: [{ name: "b", value: 1 }] }, 'Kernel f: it has no parameter "b"'],
    [{ kernel: "f", args: [{ value: 1 }] }, "takes 2 arguments, and 1 are given"],
    [{ kernel: "f", args: [1, 2].map((value) => ({ name: "a", value })) }, "a is given twice"],
  ])("%j is refused", (launch, message) => {
    expect(() => completed([launch])).toThrow(message);
  });

  test("with no launch, only a program's only kernel is chosen unasked", () => {
    const empty = { buffers: {}, launches: [] };
    expect(withLaunch(empty, kernels.slice(2)).launches).toEqual([{ kernel: "h" }]);
    expect(withLaunch(empty, kernels, true).launches).toEqual([{ kernel: "f" }]);
    expect(() => withLaunch(empty, kernels)).toThrow("Choose one: f, g, h");
  });
});
