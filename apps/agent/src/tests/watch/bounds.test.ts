import { describe, expect, it } from "vitest";
import { documentWith, errorsOf, range, sharedAgent } from "../../testing/running.ts";
import { checkOf, expectMarkedLines, floatBuffers, launchingAll } from "../../testing/watching.ts";

const agent = sharedAgent();

const EVERY_WAY = `typedef struct { int n; float a[3]; float b; } Record;
typedef struct { global float *data; int width; } View;
typedef struct __attribute__((packed)) { char c; int v; } Packed;
typedef global float *Floats;
constant float table[4] = {1, 2, 3, 4};
inline float get(global const float *p, int i) {
  return p[i]; // x[64] read by work-item 63; x has 64 elements
}
global float *pick(global float *a, global float *b, int first) { return first ? a : b + 1; }
void fill(float *t, int n) {
  for (int k = 0; k <= n; k++) t[k] = k; // own[4] written by work-item 0; own has 4 elements
}
kernel void k(global float *x, global float *y, constant float *c, global Record *r, global Packed *packed, local float *l) {
  int i = get_global_id(0);
  float own[4], sum = get(x, i + 1);
  local float tile[4][4];
  sum += table[i % 5]; // table[4] read by work-item 4; table has 4 elements
  sum += c[i + 1]; // c[64] read by work-item 63
  pick(x, y, 0)[i] = 2; // y[64] written by work-item 63
  *pick(x, y, 1) = 1;
  r[i].a[i % 4] = 1; // r[i].a[3] written by work-item 3; r[i].a has 3 elements
  global float *member = r[i].a;
  member[3] = 0; // r[i].a[3] written by work-item 0
  fill(own, 4);
  tile[i % 4][i % 5] = 1; // tile[i % 4][4] written by work-item 4
  l[2 * get_local_id(0)] = 1; // l[16] written by work-item 8; l has 16 elements
  float4 v = vload4(i, x); // x[64] read by work-item 16
  vstore2(v.xy, i, y); // y[64] written by work-item 32
  sum += vload_half(2 * i + 2, (global half *)x); // x[64] read by work-item 63
  atomic_inc((global int *)x + i + 2); // x[64] updated by work-item 62
  View view = {y, 64};
  view.data[i - 1] = 0; // y[-1] written by work-item 0
  Floats moved = x;
  moved += i;
  sum += *++moved; // x[64] read by work-item 63
  *(global float *)((ulong)y + 4 * i + 4) += 1; // y[64] updated by work-item 63
  float *chosen = i < 0 ? own : own + 1;
  chosen[3] = sum; // own[4] written by work-item 0
  packed[i + 1].v = 3; // packed[64] written by work-item 63
  ((global float4 *)x)[i].y = 0; // x[64] written by work-item 16
  v[i % 5] = 1; // v[4] written by work-item 4
  sum += fract(sum, x + 64); // x[64] written by work-item 0
  event_t copied = async_work_group_copy(l, x, 17, 0); // l[16] written by work-item 0
  wait_group_events(1, &copied);
  global float *none = 0;
  *none = 1; // a null or unset pointer is written by work-item 0
  y[i] = sum + v.x + own[0];
}`;

const everyWay = () => {
  const args = [{ name: "l", localBytes: 64 }];
  const buffers = { ...floatBuffers("xyc"), r: { type: "Record", count: 64 }, packed: { type: "Packed", count: 64 } };
  return documentWith(EVERY_WAY, { buffers, launches: [{ kernel: "k", global: [64], local: [16], args }] });
};

it("finds each access outside its object, however the pointer got there", async () => {
  const result = await agent.run(everyWay());
  expectMarkedLines(result, EVERY_WAY);
  expect([result.verdict, checkOf(result, "bounds").outcome]).toEqual(["failed", "failed"]);
});

it("raises no alarm at what is allowed, and computes the same", async () => {
  const source = `typedef struct { int count; float rest[1]; } Open;
typedef struct { float x, y, z; } Point;
float last(global const float *end);
kernel void inner(global float *y) { y[get_global_id(0)] += 1; }
float __attribute__((overloadable)) twice(float a) { return 2 * a; }
float2 __attribute__((overloadable)) twice(float2 a) { return 2 * a; }
kernel void k(global float *x, global float *y) {
  const int n = 2 * 2;
  int i = get_global_id(0);
  float grid[n][2] = {[1] = {1, 2}}, *flat = &grid[0][0];
  Point p = {1, 2, 3};
  global float *before = x - 1, **indirect = &before;
  y[i] = last(&x[64]) + before[i + 1] + (*indirect)[1] + flat[3] + (&p.x)[2] + ((global Open *)x)->rest[i / 2];
  y[i] += twice((float2)(x[i])).y + twice(as_float(as_int(FLT_MIN * x[i]))) + sizeof(x[1000]) + (i > 99 && x[i + 99]);
  switch (i % 2) { case 0: y[i] += "é1"[2]; break; default: goto end; }
  inner(y);
end:;
}
float last(global const float *end) { return end[-1]; }`;
  const result = await agent.passing(
    documentWith(source, { buffers: floatBuffers("xy"), launches: [{ kernel: "k", global: [64] }] }),
  );
  expect([result.verdict, checkOf(result, "bounds").outcome]).toEqual(["unchecked", "passed"]);
  expect(result.diagnostics.filter(({ stage }) => stage === "run")).toEqual([]);
});

it("marks the expression, counts repeats and names the first work-item", async () => {
  const source = `kernel void k(global float *a, global const float *b) {
  int x = get_global_id(0), y = get_global_id(1);
  /* é */ a[0]   =   b[y * 64 + x];
}`;
  const launches = [{ kernel: "k", global: [64, 72], local: [8, 8] }];
  const { diagnostics, buffers } = await agent.run(
    documentWith(source, { buffers: floatBuffers("ab", 4096), launches }),
  );
  const message = "b[4096] read by work-item (0, 64); b has 4,096 elements";
  expect(diagnostics).toMatchObject([{ message, file: "k.cl", line: 3, column: 22, endColumn: 35, count: 512 }]);
  // The guards absorb a read that near, so the user still gets the values.
  expect(buffers.a.count).toBe(4096);
});

it("leads into headers, and from a macro to where it is used", async () => {
  const files = {
    "k.cl": '#include "lib/at.h"\nkernel void k(global float *x) {\n  x[0] = 1 + NEXT(x,\n    63) + far(x);\n}',
    "lib/at.h": "#define NEXT(p, i) p[(i) + 1]\r\n\r\nfloat far(global float *p) {\r\n\treturn p[70];\r\n}\r\n",
  };
  const { diagnostics } = await agent.run({ ...launchingAll(files["k.cl"], { buffers: floatBuffers("x") }), files });
  expect(diagnostics).toMatchObject([
    { file: "lib/at.h", line: 4, column: 9, endColumn: 14 },
    { file: "k.cl", line: 3, column: 14, endColumn: 18 },
  ]);
});

it("takes the side of an #if that the device's compiler takes", async () => {
  const source = `kernel void k(global float *x) {
#if POCL_DEVICE_ADDRESS_BITS == 64 && defined(M_PI_F) && !defined(cl_amd_fp64) && SIZE == 64
  x[SIZE] = M_PI_F; // x[64] written
#else
  x[0] = 0;
#endif
}`;
  expectMarkedLines(
    await agent.run(launchingAll(source, { buffers: floatBuffers("x"), defines: { SIZE: "32 + 32" } })),
    source,
  );
});

it("finds image coordinates where they are undefined, and only there", async () => {
  const source = `constant sampler_t none = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST, edge = CLK_ADDRESS_CLAMP_TO_EDGE;
float4 with(read_only image2d_t image, sampler_t sampler, int2 at) {
  return read_imagef(image, sampler, at); // pixel (64, 0) of image read by work-item 1; image is 64×64
}
kernel void k(read_only image2d_t a, write_only image2d_t b, sampler_t given) {
  int2 at = (int2)(get_global_id(0), 0);
  float4 sum = read_imagef(a, edge, at - 5) + read_imagef(a, given, at + 99) + with(a, edge, at - 1);
  sum += with(a, none, at + (int2)(63, 0));
  sum += read_imagef(a, none, (float2)(at.x - 0.5f, 0)); // pixel (-1, 0) of a read by work-item 0
  sum += read_imagef(a, at + (int2)(0, 64)); // pixel (0, 64) of a read
  write_imagef(b, at + 1, sum); // pixel (64, 1) of b written by work-item 63
}`;
  const image = { image: { order: "RGBA", channelType: "FLOAT" }, shape: [64, 64] };
  expectMarkedLines(await agent.run(launchingAll(source, { buffers: { a: image, b: image } })), source);
});

it("puts a C# kernel's finding on its C# line", async () => {
  const source = `class Shift : KernelBase
{
    public void Run(float[] a, float[] b)
    {
        int i = get_global_id(0);

        a[i] = b[i + 1];
    }
}
abstract class KernelBase { protected int get_global_id(int d) => 0; }`;
  const document = { version: 1, main: "Shift.cs", files: { "Shift.cs": source }, buffers: floatBuffers("ab", 1024) };
  const { diagnostics } = await agent.run(document, { adapt: true });
  expect(diagnostics).toMatchObject([
    { file: "Shift.cs", line: 7, column: 16, message: expect.stringMatching(/^b\[1024\] read/) },
    { severity: "note", message: expect.stringContaining("Look at: the global size.") },
  ]);
});

describe("what would crash or hang", () => {
  const CRASH = "kernel void k(global int *o) { o[get_global_id(0) << 38] = 1; }";

  it("gives lines, and with watching off crashes", async () => {
    const result = await agent.run(documentWith(CRASH));
    expect(errorsOf(result)).toBe("o[274877906944] written by work-item 1; o has 1,024 elements");
    expect([result.runId, result.setup.buffers.o.count]).toEqual([undefined, 1024]);
    const unwatched = await agent.run(documentWith(CRASH), { watch: false });
    expect([errorsOf(unwatched), checkOf(unwatched, "bounds")]).toEqual([
      expect.stringContaining("crashed"),
      undefined,
    ]);
  });

  it("ends a loop that only a fault would end", async () => {
    const source =
      "kernel void k(global float *x) {\n  long i = 0;\n  while (x[i] < 1e9f) i += 99999; // x[99999] read\n  x[0] = i;\n}";
    const result = await agent.run(launchingAll(source, { buffers: floatBuffers("x") }));
    expectMarkedLines(result, source);
    expect(checkOf(result, "bounds").reason).toContain("Loops were ended");
  });
});

describe("a long kernel", () => {
  const SLOW = `kernel void slow(global float *x, int edge) {
  int i = get_global_id(0);
  float s = i;
  for (int k = 0; k < 4000; k++) s = sqrt(s + k);
  x[i + (i == get_global_size(0) - 1) * edge] = s;
}
kernel void after(global const float *x, global int *y) { y[x[get_global_id(0)] > 0 ? 0 : 1] = 1; }`;
  const slow = (edge, more = []) =>
    documentWith(SLOW, {
      buffers: { x: { type: "float", count: 2 ** 16 }, y: { type: "int", count: 1 } },
      launches: [{ kernel: "slow", global: [2 ** 16], local: [16], args: [{ name: "edge", value: edge }] }, ...more],
    });

  it("is watched on a sample that has the edges, and says so", async () => {
    expect(errorsOf(await agent.run(slow(2 ** 20)))).toContain("written by work-item 65535");
  });

  it("hands the next launch its real input", async () => {
    const result = await agent.passing(slow(0, [{ kernel: "after", global: [2 ** 16] }]));
    expect(checkOf(result, "bounds")).toMatchObject({
      outcome: "passed",
      reason: expect.stringMatching(/sample: [\d,]+ of 4,096 work-groups of slow, the edges among them\.$/),
    });
  });
});

it("names the step and the kernel of a fault, a reference kernel too", async () => {
  const source = `kernel void k(global float *x, int at) { x[at] = 0; }
kernel void other(global float *x) { x[-2] += 0; }`;
  const x = { ...floatBuffers("x").x, expect: { reference: [{ kernel: "other" }] } };
  const launches = [{ kernel: "k", global: [1], args: [{ name: "at", expr: "60 + step" }] }];
  const { diagnostics } = await agent.run(documentWith(source, { buffers: { x }, launches, steps: 6 }));
  expect(diagnostics.slice(0, 2)).toMatchObject([
    { line: 1, count: 2, message: expect.stringMatching(/^x\[64\] written.*\(in k, at step 4\)$/) },
    { line: 2, message: expect.stringMatching(/^x\[-2\] updated.*\(in other\)$/) },
  ]);
});

it("claims nothing where the watched run computes something else", async () => {
  // The rewritten program gives its kernels other names.
  const source = "kernel void k(global int *o) { o[get_global_id(0)] = sizeof(__func__); }";
  const result = await agent.passing(documentWith(source));
  expect([result.buffers.o.values[0], checkOf(result, "bounds").outcome]).toEqual([2, "skipped"]);
  expect(result.diagnostics[0].message).toContain("another output");
});

it("runs what it cannot watch, and says why", async () => {
  const source = 'kernel void k(global int *o) { __asm__(""); o[get_global_id(0)] = get_global_id(0); }';
  const result = await agent.passing(documentWith(source));
  expect(result.buffers.o.values).toEqual(range(1024));
  expect(checkOf(result, "bounds")).toEqual({
    name: "bounds",
    outcome: "skipped",
    reason: "Not watched: it has inline assembly.",
  });
});
