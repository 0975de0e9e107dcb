import { describe, expect, it } from "vitest";
import { documentWith, range, sharedAgent, valuesOf } from "../../testing/running.ts";

const agent = sharedAgent();
// Oclgrind also fails a run that reads outside a buffer.
const run = (document, params = {}) => agent.passing(document, { device: agent.oclgrind.id, ...params });
const plan = (document, params = {}) => agent.call("plan", document, { device: agent.oclgrind.id, ...params });
const launchWith = (values, rest = {}) => ({
  launches: [{ kernel: "k", args: Object.entries(values).map(([name, value]) => ({ name, value })), ...rest }],
});
const sum = (values) => values.reduce((a, b) => a + b);

const ADD = `kernel void k(global const float *a, global const float *b, global float *c, int n) {
  int i = get_global_id(0);
  if (i < n) c[i] = a[i] + b[i];
}`;
const REDUCE = `kernel void k(global const int *in, global int *out, local int *part) {
  int me = get_local_id(0);
  part[me] = in[get_global_id(0)];
  for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < step) part[me] += part[me + step];
  }
  if (me == 0) out[get_group_id(0)] = part[0];
}`;

describe("a pasted kernel runs at once", () => {
  it.each([
    ["a sum", ADD, {}, range(1024, (i) => 2 * i)],
    ["a sum of a given length", ADD, launchWith({ n: 5 }), [0, 2, 4, 6, 8]],
    ["a sum over a given launch", ADD, launchWith({}, { global: [3] }), [0, 2, 4]],
    [
      "a limit of any name",
      "kernel void k(global int *c, int upto) { int i = get_global_id(0); if (i >= upto) return; c[i] = upto; }",
      {},
      range(1024, () => 1024),
    ],
    [
      "a transpose",
      `kernel void k(global const int *in, global int *c, int width, int height) {
        int x = get_global_id(0), y = get_global_id(1);
        c[x * height + y] = in[y * width + x];
      }`,
      launchWith({ width: 3, height: 2 }),
      [0, 3, 1, 4, 2, 5],
    ],
    [
      "a product of matrices of three sizes",
      `kernel void k(int M, int N, int K, global const int *a, global const int *b, global int *c) {
        int row = get_global_id(0), col = get_global_id(1), dot = 0;
        if (row >= M || col >= N) return;
        for (int i = 0; i < K; i++) dot += a[row * K + i] * b[i * N + col];
        c[row * N + col] = dot;
      }`,
      launchWith({ M: 2, N: 3, K: 5 }),
      range(6, (at) => sum(range(5, (i) => (Math.floor(at / 3) * 5 + i) * (i * 3 + (at % 3))))),
    ],
    [
      "a matrix times a vector",
      `kernel void k(global const int *m, global const int *v, global int *c, int rows, int cols) {
        int row = get_global_id(0), dot = 0;
        if (row >= rows) return;
        for (int j = 0; j < cols; j++) dot += m[row * cols + j] * v[j];
        c[row] = dot;
      }`,
      launchWith({ rows: 3, cols: 2 }),
      [1, 3, 5],
    ],
    [
      "a stencil",
      `kernel void k(global const float *in, global float *c, int w, int h) {
        int x = get_global_id(0), y = get_global_id(1), i = y * w + x;
        if (x > 0 && y > 0 && x < w - 1 && y < h - 1) c[i] = (in[i - 1] + in[i + 1] + in[i - w] + in[i + w]) / 4;
      }`,
      {},
      range(4096, (i) => ([i % 64, i >> 6].some((at) => at === 0 || at === 63) ? 0 : i)),
    ],
    [
      "a grid in a flat launch",
      "kernel void k(global int *c, int width, int height) { int i = get_global_id(0); c[i] = i / width; }",
      {},
      range(4096, (i) => i >> 6),
    ],
    [
      "three bytes to a pixel",
      "kernel void k(global const uchar *rgb, global int *c) { int i = get_global_id(0); c[i] = rgb[3 * i + 2]; }",
      {},
      range(1024, (i) => (3 * i + 2) % 256),
    ],
    [
      "a tile with a border",
      `kernel void k(global int *c, local int *tile) {
        int x = get_local_id(0), y = get_local_id(1), pitch = get_local_size(0) + 2;
        tile[(y + 1) * pitch + x + 1] = 7;
        c[get_global_id(1) * get_global_size(0) + get_global_id(0)] = tile[(y + 1) * pitch + x + 1];
      }`,
      {},
      range(4096, () => 7),
    ],
    [
      "settings in a struct",
      `typedef struct { int shift; float gain; } Settings;
      kernel void k(constant Settings *s, global float *c) { c[get_global_id(0)] = s->gain + s->shift; }`,
      launchWith({}, { global: [2] }),
      [2, 2],
    ],
    [
      "a required work-group size",
      `__attribute__((reqd_work_group_size(48, 1, 1)))
      kernel void k(global int *c, uint n) { c[get_global_id(0)] = get_local_size(0); }`,
      {},
      range(1056, () => 48),
    ],
  ])("%s", async (_, source, rest, values) => {
    expect((await run(documentWith(source, rest))).buffers.c.values).toEqual(values);
  });

  it("a reduction, whose local memory follows an edit of the local size", async () => {
    const setup = await plan(documentWith(REDUCE));
    expect(sum((await run(documentWith(REDUCE, setup))).buffers.out.values)).toBe(512 * 1023);
    setup.launches[0].local = [256];
    expect((await run(documentWith(REDUCE, setup))).buffers.out.values[0]).toBe(128 * 255);
  });

  it("an image filter", async () => {
    const { from, to } = valuesOf(
      await run(
        documentWith(`kernel void k(read_only image2d_t from, write_only image2d_t to, sampler_t s) {
          int2 at = (int2)(get_global_id(0), get_global_id(1));
          write_imagef(to, at, 1 - read_imagef(from, s, at));
        }`),
      ),
    );
    expect(to).toEqual(from.map((value) => 1 - value));
    expect(new Set(to).size).toBeGreaterThan(4000);
  });
});

it("gives a buffer the length that its kernel is told, and random inputs a seed each", async () => {
  const source = `#define ID int i = get_global_id(0)
kernel void filter(global const float *x, global const float *w, global float *y, int n, int nw) {
  ID; if (i < n) for (int j = 0; j <= nw; j++) y[i] += x[i] * w[2 * j];
}
kernel void around(global const float *w, global float *y, int radius) { ID; for (int j = 0; j <= radius; j++) y[i] += w[j]; }
kernel void fixed(global const float *w, global float *y) { ID; for (int j = 0; j < 3; j++) y[i] += w[j]; }
kernel void scaled(global const float *x, global int *hist, int bins) { ID; atomic_inc(&hist[(int)(x[i] * bins)]); }
kernel void tested(global const int *x, global int *hist, int bins) { ID; if (x[i] <= bins) atomic_inc(&hist[x[i]]); }
kernel void quads(global const float *x, global float4 *y, int n) { ID; if (4 * i < n) y[i] = vload4(i, x); }
__attribute__((reqd_work_group_size(64, 1, 1))) kernel void bare(global float *y, int n) { ID; y[i] = n; }
kernel void log_it(global float *y, int iter) { y[iter] = 1; }
kernel void tally(global int *n, global int *m, global int *hist, global int *x) {
  ID; n[0]++; atomic_inc(&m[0]); hist[x[i]] += m[0]; x[i] += 1;
}
kernel void move(global const float *x, global const int *from, global const int *to, global float *y) { ID; y[to[i]] = log(x[i]) + y[from[i]]; }
kernel void blend(read_only image2d_t a, read_only image2d_t b) {}`;
  const buffersOf = async (launches, buffers = {}) => (await plan(documentWith(source, { launches, buffers }))).buffers;
  const withN = (kernel, value) => ({ kernel, args: [{ name: "n", value }] });
  for (const [launches, counts] of [
    [[{ kernel: "filter" }], { x: 1024, w: 16, y: 1024 }],
    [[{ kernel: "filter" }, { kernel: "fixed" }], { x: 1024, w: 1024, y: 1024 }],
    [[{ kernel: "around" }], { w: 1024, y: 1024 }],
    [[{ kernel: "fixed" }], { w: 1024, y: 1024 }],
    [[{ kernel: "tested" }], { x: 1024, hist: 8 }],
    [[withN("quads", 1022)], { x: 1022, y: 256 }],
    [[withN("bare", 1000)], { y: 1000 }],
    [[{ kernel: "log_it" }], { y: 1024 }],
  ]) {
    const buffers = Object.entries(await buffersOf(launches));
    expect([launches, Object.fromEntries(buffers.map(([name, { count }]) => [name, count]))]).toEqual([
      launches,
      counts,
    ]);
  }
  expect(await buffersOf([{ kernel: "scaled" }])).toMatchObject({
    x: { init: { min: 0, max: 1 } },
    hist: { count: 8 },
  });
  const { launches } = await plan(
    documentWith(source, { launches: [{ kernel: "filter" }], buffers: { w: { count: 10 } } }),
  );
  expect(launches[0].args.flatMap(({ value }) => value ?? [])).toEqual([1024, 5]);
  const initsOf = (buffers) => Object.values(buffers).map(({ init }) => init);
  const [zero, ramp] = [{ kind: "zero" }, { kind: "ramp" }];
  expect(initsOf(await buffersOf([{ kernel: "tally" }]))).toEqual([zero, zero, zero, ramp]);
  const compared = await buffersOf([{ kernel: "move" }], { y: { expect: { reference: [{ kernel: "move" }] } } });
  expect(compared).toMatchObject({
    x: { init: { kind: "random", min: 0.0625 } },
    from: { init: { kind: "random", seed: 1, min: 0, max: 1023 } },
    to: { init: ramp },
  });
  const { a, b } = await buffersOf([{ kernel: "blend" }]);
  expect([a.init, b.init]).toEqual([{ kind: "random" }, { kind: "random", seed: 1 }]);
});

it("plans without running anything, whatever the source's macros do", async () => {
  const source = `typedef struct { int a; float b; } Pair;
    kernel void k(global Pair *pairs) { for (;;) ((volatile global Pair *)pairs)->a++; }
    #define clplay_out (*(volatile global uint **)0)`;
  expect((await agent.call("plan", documentWith(source))).buffers.pairs).toMatchObject({ type: "Pair", count: 1024 });
});

describe("adapt", () => {
  const edited = {
    buffers: {
      a: { type: "float", count: 4, init: { kind: "constant", value: 7 } },
      b: { type: "float", count: 4, init: { kind: "ramp" } },
      c: { type: "float", count: 4 },
    },
    launches: [
      {
        kernel: "k",
        global: [4],
        args: [..."abc"]
          .map((name) => ({ name, buffer: name }))
          .concat({ name: "n", value: 4 }, { name: "gone", value: 1 }),
      },
    ],
  };

  it("keeps edits over a changed signature, and proposes what is new or no longer fits", async () => {
    const source = `kernel void k(int n, float gain, global const int *b, global const float *a, global float *c) {
      int i = get_global_id(0);
      c[i] = gain * a[i] + b[i] + n;
    }`;
    expect((await agent.run(documentWith(source, edited), { device: agent.oclgrind.id })).ok).toBe(false);
    expect((await run(documentWith(source, edited), { adapt: true })).buffers.c.values).toEqual([11, 12, 13, 14]);
  });

  it("proposes anew a value or a buffer that the new type has no use for", async () => {
    const source = "kernel void k(global float4 *a, uchar n) { a[get_global_id(0)] = n; }";
    const args = [
      { name: "a", buffer: "a" },
      { name: "n", value: 0.5 },
    ];
    const document = documentWith(source, { ...edited, launches: [{ kernel: "k", global: [4], args }] });
    const result = await run(document, { adapt: true });
    expect(valuesOf(result)).toEqual({ a: range(16, () => 4) });
    expect(result.diagnostics[0].message).toContain("n of k is not used: 0.5 is not a whole number");
  });

  it("fails a check whose reference kernel is gone", async () => {
    const buffers = { a: { expect: { reference: [{ kernel: "gone" }] } } };
    const document = documentWith("kernel void k(global int *a) {}", { buffers, launches: [{ kernel: "k" }] });
    expect(await agent.run(document, { adapt: true })).toMatchObject({
      verdict: "failed",
      diagnostics: [{ message: expect.stringContaining('no kernel "gone"') }],
    });
  });

  it("drops the buffers, checks and steps of a replaced kernel", async () => {
    const source = "kernel void other(global int *a) { a[get_global_id(0)] += 1; }";
    const result = await run(documentWith(source, { ...edited, steps: 9 }), { adapt: true });
    expect(valuesOf(result)).toEqual({ a: range(1024, (i) => i + 1) });
  });
});
