import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { documentWith, expectPass, OPTIMISED, useExporter, VENDORS } from "../../testing/exporter.ts";

const { sandbox, call, exported, inEachLanguage, script } = useExporter();

test("every kind of argument arrives", async () => {
  const source = `
    typedef struct { char a; float2 b; long c; } Options;
    kernel void k(global long *out, constant int *table, local int *scratch, Options options, int3 three, ulong big,
                  double real, read_only image2d_t flat, read_only image3d_t deep, sampler_t sampler,
                  global int *none, global int *tail, read_only image2d_array_t layers) {
      if (get_global_id(0) > 0) return;
      scratch[1] = table[1];
      long all[] = {scratch[1], options.a, options.b.y, options.c, three.z, big, real * 4, get_global_id(1),
                    get_local_size(0), read_imageui(flat, sampler, (float2)(1.75f, 0.25f)).y,
                    read_imagei(deep, (int4)(1, 1, 1, 0)).x, none == 0, *tail, read_imagei(layers, (int4)(0, 0, 1, 0)).x};
      for (int i = 0; i < 14; i++) out[i] = all[i];
    }`;
  const ramp = { kind: "ramp" };
  const document = documentWith(source, {
    buffers: {
      out: { type: "long", expect: { values: [6, -1, 3, "-9007199254740993", 9, -1, 1, 5, 2, 5, 7, 1, 32, 4] } },
      table: { type: "int", init: { kind: "values", values: [5, 6] } },
      flat: { image: { order: "RGBA", channelType: "UNSIGNED_INT8" }, shape: [2, 2], init: ramp },
      whole: { type: "int", count: 64, init: ramp },
      layers: { image: { order: "R", channelType: "SIGNED_INT32" }, shape: [2, 2, 2], init: ramp },
      deep: { image: { order: "R", channelType: "SIGNED_INT32" }, shape: [2, 2, 2], init: ramp },
    },
    launches: [
      {
        kernel: "k",
        global: [4, 1],
        local: [2, 1],
        offset: [0, 5],
        args: [
          { buffer: "out" },
          { buffer: "table" },
          { localBytes: "2 * 4" },
          { value: { a: -1, b: [2, 3], c: "-9007199254740993" } },
          { value: [7, 8, 9] },
          { value: "18446744073709551615" },
          { value: 0.25 },
          { buffer: "flat" },
          { buffer: "deep" },
          { sampler: { normalized: true, addressing: "repeat" } },
          { buffer: null },
          { buffer: "whole", offset: 32 },
          { buffer: "layers" },
        ],
      },
    ],
  });
  for (const program of await inEachLanguage(document)) expectPass(program());
});

const stepped = (expr, steps, type = "long") =>
  documentWith(`kernel void k(global ${type} *out, ${type} value) { *out += value; }`, {
    steps,
    buffers: { out: { type, count: 1 } },
    launches: [{ kernel: "k", global: [1], args: [{ buffer: "out" }, { expr }] }],
  });

test("expressions of step have clplay's values", async () => {
  const expressions = [
    "step",
    "(step + 7) / 2 % 5",
    "(step - 3) / 2 % N",
    "100000 * 100000 * NEXT",
    "max(step, 2) << 1 | 1",
    "step * 6364136223846793005 % 1000",
  ];
  const source = "kernel void k(global long2 *out, int at, long2 value) { out[at] = value; }";
  const document = documentWith(source, {
    defines: { N: 2, NEXT: "step+1" },
    steps: 5,
    buffers: { out: { type: "long2", count: 30 } },
    launches: expressions.map((expr, at) => ({
      kernel: "k",
      global: [1],
      args: [{ buffer: "out" }, { expr: `${at} * 5 + step` }, { expr }],
    })),
  });
  document.buffers.out.expect = { values: (await call("run", document)).buffers.out.values };
  for (const program of await inEachLanguage(document)) expectPass(program());
});

test("an expression that leaves its type at a later step is refused", async () => {
  await expect(call("export", stepped("step", 300, "uchar"))).rejects.toThrow("256 is out of range for uchar");
});

test("many steps need plain arithmetic", async () => {
  expect((await call("export", stepped("step % 7", 1e9))).text).toContain("step < 1000000000");
  await expect(call("export", stepped("step & 1", 1e9))).rejects.toThrow("only + - * / %");
});

test("tolerances pass and fail the values that they do in clplay", async () => {
  const floats = (tiny, ulp) => [
    [1, 1],
    [1 + ulp, 1],
    [1 + 2 * ulp, 1],
    [1 + 3 * ulp, 1],
    [tiny, -tiny],
    [2 * tiny, -tiny],
    [10, 10.5],
    [10, 11],
    [11, 10],
    ["nan", "nan"],
    ["nan", 1],
    [1, "nan"],
    ["inf", "inf"],
    ["inf", "-inf"],
    [65504, "inf"],
  ];
  const pairs = {
    half: floats(2 ** -24, 2 ** -10),
    float: floats(2 ** -149, 2 ** -23),
    double: [...floats(5e-324, 2 ** -52), [1.7e308, -1.7e308]],
    char: [
      [-128, 127],
      [5, 7],
      [-100, -110],
      [-110, -100],
      [3, 3],
    ],
    long: [
      ["9223372036854775807", "9223372036854775806"],
      ["-9223372036854775808", "9223372036854775807"],
      [0, 3],
    ],
    ulong: [
      ["18446744073709551615", "18446744073709551613"],
      [0, "18446744073709551615"],
      [1, 1],
    ],
  };
  const buffers = Object.fromEntries(
    Object.entries(pairs).flatMap(([type, list]) =>
      [{}, { abs: 0.5 }, { rel: 0.095 }, { ulp: 2 }].map((tolerance, at) => [
        `${type}_${at}`,
        {
          type,
          init: { kind: "values", values: list.map(([actual]) => actual) },
          expect: { values: list.map(([, wanted]) => wanted), ...tolerance },
        },
      ]),
    ),
  );
  const document = documentWith("kernel void k() {}", { buffers, launches: [{ kernel: "k", global: [1] }] });
  const run = await call("run", document);
  const checks = Object.entries(run.buffers).map(([name, { check }]) => ({ name, ...check }));
  for (const program of [await exported(document, "oclgrind", OPTIMISED), await script(document)]) {
    const { stdout, stderr, status } = program();
    expect(stdout.match(/(?<=^ {2})\w+\[\d+\]/gm)).toEqual(
      checks.flatMap(({ name, first }) => first.map(({ index }) => `${name}[${index}]`)),
    );
    expect(stdout.match(/(?<= in )\d+/g).map(Number)).toEqual(checks.map(({ mismatches }) => mismatches));
    expect([status, stderr]).toEqual([1, ""]);
  }
});

test("a reference kernel that disagrees fails the check", async () => {
  const source = `typedef struct { int a; float2 b; } S;
    kernel void fast(global S *s) { s->b.y += 1; }
    kernel void plain(global S *s) { s->b.y += 2; }`;
  const buffers = { s: { type: "S", count: 1, expect: { reference: [{ kernel: "plain" }] } } };
  const document = documentWith(source, { steps: 2, buffers, launches: [{ kernel: "fast", global: [1] }] });
  expect((await script(document))()).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/s\[0\]: \(0, \[0\.0?, 2\.0?\]\), expected \(0, \[0\.0?, 4\.0?\]\)/),
  });
  expect((await exported(document))()).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("s[0].b[1]: 2, expected 4"),
  });
});

test("a check against another device runs there too, and fails where that is missing", async () => {
  const expectation = { device: { platform: "Portable Computing Language" } };
  const programs = await inEachLanguage(
    documentWith("kernel void k(global int *same, global int *other) { *same = 1; *other = VALUE; }", {
      platformOptions: { pocl: "-DVALUE=2", oclgrind: "-DVALUE=3" },
      buffers: Object.fromEntries(
        ["same", "other"].map((name) => [name, { type: "int", count: 1, expect: expectation }]),
      ),
      launches: [{ kernel: "k", global: [1] }],
    }),
  );
  sandbox.write({ "both/pocl.icd": readFileSync(VENDORS.pocl), "both/oclgrind.icd": VENDORS.oclgrind });
  for (const run of programs) {
    expect(run()).toMatchObject({ status: 1, stdout: expect.stringContaining("which is not on this machine") });
    const { status, stdout } = run(sandbox.path("both"));
    expect(stdout).toMatch(/same matches Portable.*other\[0\]: 3, expected 2/s);
    expect(status).toBe(1);
  }
});

test("a kernel with no buffers prints", async () => {
  const document = documentWith('kernel void k() { printf("hello\\n"); }', {
    launches: [{ kernel: "k", global: [1] }],
  });
  expect((await exported(document))().stdout).toMatch(/hello\n {2}k: .*\nRAN\n$/);
  expect((await script(document))().stdout).toMatch(/^hello$.*^RAN$/ms);
});
