import { describe, expect, it } from "vitest";
import { documentWith, listOf, range, sharedAgent, valuesOf } from "../../testing/running.ts";

const agent = sharedAgent();

const EXTREMES = {
  char: [-128, 127],
  uchar: [0, 255],
  short: [-32_768, 32_767],
  ushort: [1, 65_535],
  int: [-(2 ** 31), 2 ** 31 - 1],
  uint: [1, 2 ** 32 - 1],
  long: ["-9223372036854775808", "9007199254740993"],
  ulong: ["1", "18446744073709551615"],
  float: ["-inf", Math.fround(0.1)],
  double: ["nan", 0.1],
};

const STRUCTS = `
  typedef float real;
  typedef enum { COLD, HOT } Mood;
  typedef struct { char tag; float3 at; } Inner;
  typedef struct __attribute__((packed)) { uchar a; int b; } Packed;
  struct Outer {
    short id;
    Inner inner[2];
    Packed packed;
    Mood mood;
  #ifdef WIDE
    ulong serial;
  #endif
    real grid[2][2];
  };
  #ifndef WIDE
  typedef struct { int a; } Choice;
  #else
  typedef struct { int a, b; } Choice;
  #endif
  #define TWICE for (int lap = 0; lap < 2; lap++) {
  int doubled(int x) {
    int sum = 0;
    TWICE sum += x; }
    return sum;
  }
  kernel void k(global struct Outer *all, struct Outer one, real scale, global Choice *choice, global uint *sizes) {
    all[1].id += one.id;
    all[1].inner[1].at += one.inner[0].at * scale;
    all[1].packed.b += one.packed.b;
    all[1].mood = HOT;
    all[1].grid[1][0] = one.grid[0][1];
  #ifdef WIDE
    all[1].serial = one.serial - 1;
    choice->b = 5;
  #endif
    sizes[0] = sizeof(struct Outer);
  }`;

describe.each(["pocl", "oclgrind"])("on %s", (driver) => {
  const run = (source, buffers, launch, rest = {}) =>
    agent.passing(documentWith(source, { buffers, launches: [{ kernel: "k", global: [1], ...launch }], ...rest }), {
      device: agent[driver].id,
    });

  it("passes every scalar type and vectors of each, by value and in buffers", async () => {
    const cases = Object.entries(EXTREMES).flatMap(([scalar, [low, high]], at) =>
      [1, 3, [2, 4, 8, 16][at % 4]].map((width) => ({
        type: scalar + (width > 1 ? width : ""),
        given: range(width, (lane) => (lane % 2 ? low : high)),
        held: range(2 * width, (lane) => (lane % 3 ? high : low)),
      })),
    );
    const source = `kernel void k(${cases.map(({ type }) => `global ${type} *b_${type}, ${type} v_${type}`)}) {
      ${cases.map(({ type }) => `b_${type}[0] = b_${type}[1]; b_${type}[1] = v_${type};`).join("\n")} }`;
    const buffers = Object.fromEntries(cases.map(({ type, held }) => [type, listOf(type, held)]));
    const args = cases.flatMap(({ type, given }) => [{ buffer: type }, { value: given }]);
    expect(valuesOf(await run(source, buffers, { args }))).toEqual(
      Object.fromEntries(cases.map(({ type, given, held }) => [type, [...held.slice(given.length), ...given]])),
    );
  });

  it("holds halves, and pads three components to four", async () => {
    const source = `kernel void k(global half *h, global float *flat, global const float3 *padded) {
      vstore_half(vload_half(0, h) * 3, 1, h);
      flat[0] = ((global const float *)padded)[4];
    }`;
    const buffers = { h: listOf("half", [0.1, 0]), flat: listOf("float", [0]), padded: listOf("float3", range(6)) };
    expect(valuesOf(await run(source, buffers, {}))).toMatchObject({ h: [1638 / 2 ** 14, 1228 / 2 ** 12], flat: [3] });
  });

  it.each([true, false])("lays out structs as the compiler does (wide: %s)", async (isWide) => {
    const serial = isWide ? { serial: "18446744073709551615" } : {};
    const one = {
      id: 5,
      inner: [{ at: [1, 2, 3] }, {}],
      packed: { b: 70_000 },
      grid: [
        [0, 9],
        [0, 0],
      ],
      ...serial,
    };
    const buffers = {
      all: { count: 2, init: { kind: "constant", value: 1 } },
      choice: { count: 1 },
      sizes: { count: 1 },
    };
    const args = [
      { name: "one", value: one },
      { name: "scale", value: 0.5 },
    ];
    const result = await run(STRUCTS, buffers, { args }, { defines: isWide ? { WIDE: 1 } : {} });
    const { layout, values } = result.buffers.all;
    const changed = layout.slots
      .map(({ path }, at) => [path, values[layout.slots.length + at]])
      .filter(([, value]) => value !== 1);
    expect(Object.fromEntries(changed)).toEqual({
      id: 6,
      "inner[1].at.x": 1.5,
      "inner[1].at.y": 2,
      "inner[1].at.z": 2.5,
      "packed.b": 70_001,
      "grid[1][0]": 9,
      ...(isWide && { serial: "18446744073709551614" }),
    });
    expect(valuesOf(result)).toMatchObject({ sizes: [layout.size], choice: isWide ? [0, 5] : [0] });
  });

  it("takes constant and local pointers, pointers to arrays, an offset and expressions", async () => {
    const source = `kernel void k(global int *out, constant int (*rows)[2], local int *shared, int n) {
      shared[get_local_id(0)] = rows[get_local_id(0)][1] * n;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = shared[3 - get_local_id(0)];
    }`;
    const buffers = { out: { type: "int", count: "N + 2" }, rows: { type: "int", count: 8, init: { kind: "ramp" } } };
    const args = [{ buffer: "out" }, { buffer: "rows" }, { localBytes: "local0 * 4" }, { expr: "N * 25" }];
    const result = await run(source, buffers, { global: ["N"], local: [4], offset: [2], args }, { defines: { N: 4 } });
    expect(result.buffers.out.values).toEqual([0, 0, 700, 500, 300, 100]);
  });

  it("reads and writes 2D and 3D images through samplers", async () => {
    const source = `kernel void k(read_only image2d_t flat, read_only image3d_t deep, write_only image2d_t out,
                                 sampler_t smooth, sampler_t wrap, global float *got) {
      got[0] = read_imagef(flat, smooth, (float2)(1, 0.5f)).x;
      got[1] = read_imagef(flat, wrap, (float2)(1.25f, 0.75f)).y;
      write_imageui(out, (int2)(1, 0), convert_uint4(read_imagei(deep, (int4)(1, 2, 3, 0))));
    }`;
    const image = (channelType, shape, kind) => ({ image: { order: "RGBA", channelType }, shape, init: { kind } });
    const buffers = {
      flat: image("FLOAT", [2, 2], "ramp"),
      deep: image("SIGNED_INT32", [2, 3, 4], "ramp"),
      out: image("UNSIGNED_INT8", [2, 1], "zero"),
      got: { count: 2 },
    };
    const args = [
      { name: "smooth", sampler: { filter: "linear" } },
      { name: "wrap", sampler: { normalized: true, addressing: "repeat" } },
    ];
    const pixel = 4 * (1 + 2 * (2 + 3 * 3));
    expect(valuesOf(await run(source, buffers, { args }))).toMatchObject({
      got: [(0 + 4) / 2, 2 * 4 + 1],
      out: [0, 0, 0, 0, ...range(4, (at) => pixel + at)],
    });
  });
});
