import { execFileSync } from "node:child_process";
import { Tree } from "@clplay/source/tree";
import { usageInTree } from "@clplay/source/usage";
import { describe, expect, test } from "vitest";
import { completeSetup, planRun, withLaunch } from "./index.ts";
import { contextOf, kernelOf } from "./testing/context.ts";

function usagesIn(source) {
  const flags = ["-x", "cl", "-cl-std=CL1.2", "-w", "-fsyntax-only", "-Xclang", "-ast-dump=json", "-"];
  const printed = execFileSync("clang", flags, { input: source, encoding: "utf8", maxBuffer: 2 ** 28 });
  return { k: usageInTree("k", new Tree(source, JSON.parse(printed))) };
}

/** Completes the kernel `k`, and makes sure that the outcome breaks no rule. */
function complete(signature, body, { buffers = {}, kernel, before = "", hasClang = true, ...launch } = {}) {
  const source = `${before}\nkernel void k(${signature}) { ${body} }`;
  const context = contextOf([kernelOf("k", signature, kernel)], {
    source,
    usages: hasClang ? usagesIn(source) : undefined,
  });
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
    const { buffers, args } = complete(
      signature,
      "int2 p = 0; write_imagef(dst, p, convert_float4(read_imageui(src, s, p)));",
    );
    expect([buffers.src.image.channelType, buffers.dst.image.channelType]).toEqual(["UNSIGNED_INT8", "FLOAT"]);
    expect([buffers.src.shape, args.s.sampler.filter]).toEqual([[64, 64], "nearest"]);
  });

  test("clues come from the kernel's own body, whatever comments and literals hold", () => {
    const before = 'void other(void) { get_global_id(2); }\nconstant char s[] = "void k() {";\nvoid k(global int* o);';
    const body = `/* get_global_id(2) } */ char c = '}'; o[get_global_id(1)] = c;`;
    expect(complete("global int* o", body, { before, hasClang: false }).global).toEqual([64, 64]);
  });

  test("ids, limits and pitches are followed through macros and helpers", () => {
    const before = `#define ROW get_global_id(1)
      int column(void) { return get_group_id(0) * get_local_size(0) + get_local_id(0); }
      void put(global float *to, int x, int y, int step) { vstore4(1, mad24(y, step, x), to); }`;
    const body = "int x = column(); if (x >= across || down <= ROW) return; put(o, x, ROW, across);";
    const args = Object.entries({ across: 24, down: 16 }).map(([name, value]) => ({ name, value }));
    const { global, buffers } = complete("global float* o, int down, int across", body, { before, args });
    expect([global, buffers.o]).toEqual([[24, 16], { type: "float", count: 4 * 24 * 16, init: { kind: "zero" } }]);
  });

  test("a tile's indices give the local size, and one side gives square matrices", () => {
    const body = `local float t[12][13]; int x = get_global_id(0), y = get_global_id(1);
      t[get_local_id(1)][get_local_id(0)] = 0; for (int i = 0; i < n; i += 12) c[y * n + x] += a[(i + get_local_id(1)) * n + x];`;
    const { global, local, buffers } = complete("int n, global float* a, global float* c", body, {
      args: [{ name: "n", value: 120 }],
    });
    expect([global, local, buffers.a.shape].map(String)).toEqual(["120,120", "12,12", "120,120"]);
  });

  test("a launch's offset leaves the data whole", () => {
    expect(complete(...SAXPY, { offset: [24], global: [8] })).toMatchObject({ args: { n: { value: 32 } } });
    expect(complete(...SAXPY, { offset: [24], args: [{ name: "n", value: 32 }] }).global).toEqual([8]);
    expect(complete(...SAXPY, { offset: [24] })).toMatchObject({ global: [1024], buffers: { y: { count: 1048 } } });
  });

  test("indices stay within what they index, and ranges and counts are not degenerate", () => {
    const { buffers, args } = complete(
      "global const int* label, global float* o, int groups, float min, float max",
      `float w[3] = {1, 2, 3}; int i = get_global_id(0);
       for (int g = 0; g < groups; g++) o[i] += w[label[i]] / (max - min);`,
    );
    expect(buffers.label.init).toEqual({ kind: "random", min: 0, max: 2 });
    expect([args.groups.value, args.min.value, args.max.value]).toEqual([8, 0, 1]);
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
