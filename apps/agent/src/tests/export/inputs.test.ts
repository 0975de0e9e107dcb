import { scalarNames } from "@clplay/protocol";
import { expect, test } from "vitest";
import { documentWith, expectPass, OPTIMISED, useExporter } from "../../testing/exporter.ts";

const { call, read, inEachLanguage } = useExporter();

const TYPES = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef struct { char flag; double weight; float3 at; ushort list[3]; struct { long id; half size; } inner; } Mixed;
typedef struct __attribute__((packed)) { uchar a; int b; double c; } Packed;
typedef struct { short only; } Single;
typedef float Real;`;

const COPY =
  "kernel void copy(global const uchar *from, global uchar *to) { to[get_global_id(0)] = from[get_global_id(0)]; }";

const base64 = (bytes) => ({ base64: Buffer.from(bytes).toString("base64") });

/** In each language, the program copies the bytes of each input, and holds them against those that clplay made. */
async function expectSameBytes(specs, files = {}) {
  const buffers = Object.fromEntries(specs.map((spec, at) => [`in${at}`, spec]));
  const document = documentWith(`${TYPES}\n${COPY}\nkernel void nothing() {}`, { files, buffers });
  const run = await call("run", { ...document, launches: [{ kernel: "nothing", global: [1] }] });
  expect(run.diagnostics).toEqual([]);
  const launches = [];
  for (const [name, { count }] of Object.entries(run.buffers)) {
    const bytes = await read({ runId: run.runId, buffer: name, first: 0, count });
    document.files[`${name}.bin`] = base64(bytes);
    buffers[`bytes of ${name}`] = { type: "uchar", expect: { file: `${name}.bin` } };
    launches.push({ kernel: "copy", global: [bytes.length], args: [{ buffer: name }, { buffer: `bytes of ${name}` }] });
  }
  for (const program of await inEachLanguage({ ...document, launches }, "oclgrind", OPTIMISED)) {
    const result = program();
    expectPass(result);
    expect(result.stdout.match(/ matches /g)).toHaveLength(specs.length);
  }
}

const LIMITS = {
  char: [-128, 127],
  uchar: [0, 255],
  short: [-32768, 32767],
  ushort: [0, 65535],
  int: [-2147483648, 2147483647],
  uint: [0, 4294967295],
  long: ["-9223372036854775808", "9223372036854775807"],
  ulong: [0, "18446744073709551615"],
  half: [-65504, 65504],
  float: [-3.3e38, 3.1e38],
  double: [-0.3, 1.7e300],
};
const FLOATS = ["half", "float", "double"];

test("random and ramp inputs of every scalar type have clplay's bits", () =>
  expectSameBytes(
    scalarNames.flatMap((type) => {
      const [min, max] = LIMITS[type];
      const ramp = FLOATS.includes(type) ? { start: -7.3, step: 0.1 } : { start: max, step: "-4611686018427387907" };
      return [
        { type: `${type}3`, count: 50, init: { kind: "random", seed: 4294967295, min, max } },
        { type: `${type}2`, count: 100, init: { kind: "ramp", ...ramp } },
      ];
    }),
  ));

test("default ranges, fused products and the rounding of halves have clplay's bits", () =>
  expectSameBytes(
    [
      ["char", { kind: "random" }],
      ["float", { kind: "random", min: -1, max: 3, bits: 6 }],
      ["long", { kind: "random", min: -5, max: 5 }],
      ["double", { kind: "random", seed: 7, min: 0.1, max: 0.7 }],
      ["uchar", { kind: "ramp" }],
      ["half", { kind: "ramp", start: -(2 ** -18), step: 2 ** -26 }],
      ["half", { kind: "ramp", start: 2 ** -14 - 2 ** -20, step: 2 ** -26 }],
      ["half", { kind: "ramp", start: 2000, step: 0.5 }],
      ["half", { kind: "ramp", start: 65000, step: 4 }],
      ["float", { kind: "ramp", start: 3.4e38, step: 1e34 }],
    ].map(([type, init]) => ({ type, count: 600, init })),
  ));

test("listed, constant and embedded inputs have clplay's bits", () => {
  const special = ["nan", "inf", "-inf", 0.1, 5e-324, 6e-8, 7.038531e-26];
  return expectSameBytes(
    [
      ...scalarNames.map((type) => ({
        type,
        init: { kind: "values", values: [...LIMITS[type], ...(FLOATS.includes(type) ? special : [])] },
      })),
      { type: "float3", count: 3, init: { kind: "constant", value: [1, 1e20, 1e21] } },
      { type: "double16", count: 2, init: { kind: "constant", value: 0.1 } },
      { type: "int4", count: 2 },
      { type: "float", init: { kind: "file", file: "nans.bin" } },
      { type: "double", init: { kind: "file", file: "zero.bin" } },
      { type: "short", init: { kind: "file", file: "table.csv" } },
    ],
    {
      "nans.bin": base64(Uint32Array.of(0x7fc12345, 0xffc00000).buffer),
      "zero.bin": base64(Float64Array.of(-0).buffer),
      "table.csv": "1,2\n-3,4\n",
    },
  );
});

test("structs have clplay's bits", () =>
  expectSameBytes([
    ...["Mixed", "Packed", "Single", "Real"].flatMap((type) => [
      { type, count: 5, init: { kind: "random", seed: 3 } },
      { type, count: 5, init: { kind: "ramp", start: 2, step: 3 } },
      { type, count: 2, init: { kind: "constant", value: 7 } },
    ]),
    {
      type: "Mixed",
      init: { kind: "values", values: [{ flag: -1, at: [1, 2, 3], inner: { size: 0.5 } }, { list: 4 }] },
    },
  ]));

test("more data than a program can hold is refused", async () => {
  const document = documentWith("kernel void k(global uchar *x) {}", {
    files: { "x.bin": base64(new Uint8Array(13 * 2 ** 20)) },
    buffers: { x: { type: "uchar", init: { kind: "file", file: "x.bin" } } },
  });
  await expect(call("export", document)).rejects.toThrow("Buffer x: An exported program holds at most 12 MiB");
});
