import { readFileSync } from "node:fs";
import { decode, encode } from "fast-png";
import { expect, test } from "vitest";
import { expectPass, useExporter, VENDORS } from "../../testing/exporter.ts";
import { documentWith, errorsOf, range, valuesOf } from "../../testing/running.ts";
import { checkOf, expectMarkedLines, floatBuffers } from "../../testing/watching.ts";

const { call, exported, sandbox } = useExporter();
const run = (document, more = {}, driver = "pocl") => call("run", document, driver, { repeats: 0, ...more });
const runCommand = async (...args) =>
  (await sandbox.clplay(["run", ...args, "--repeats", "0", "--json"])).json.results[0];

const ALL = `#ifdef LAYERED
typedef image2d_array_t picture;
#else
typedef image2d_t picture;
#endif
typedef write_only image1d_array_t rows;
typedef sampler_t sampling;
typedef struct { float gain; int bias; } Params;
kernel void k(global const float *none, global const float *x, global float *tail, Params p, picture layers,
              sampling s, read_only image1d_t line, read_only image1d_buffer_t flat, rows written) {
  int i = get_global_id(0);
  tail[i] = (none ? none[i] : -1) + x[i] * p.gain + p.bias;
  float4 all = (float4)(read_imagef(layers, s, (int4)(i % 16, i / 16, 2, 0)).x, read_imagef(line, i).x, read_imagef(flat, i).x, 0);
  write_imagef(written, (int2)(i % 16, i / 16), all);
}`;
const image = (shape, more = {}) => ({
  image: { order: "RGBA", channelType: "FLOAT" },
  shape,
  init: { kind: "ramp" },
  ...more,
});
const all = documentWith(ALL, {
  files: { "k.cl": ALL, "p.csv": "2,100\n" },
  defines: { LAYERED: 1 },
  buffers: {
    x: { count: 64, init: { kind: "ramp" }, expect: { values: range(64, (at) => (at < 32 ? at : 2 * at + 35)) } },
    layers: image([16, 2, 3]),
    line: image([32]),
    flat: image([32], { init: { kind: "ramp", start: 1000 } }),
    written: image([16, 2], { expect: { values: range(32, (at) => [256 + 4 * at, 4 * at, 1000 + 4 * at, 0]) } }),
  },
  launches: [
    {
      kernel: "k",
      global: [32],
      args: [
        { name: "none", buffer: null },
        { name: "tail", buffer: "x", offset: 32 },
        { name: "p", file: "p.csv" },
      ],
    },
  ],
});

test("every kind of argument has its values: watched, on Oclgrind, in a sweep and exported", async () => {
  const checked = await run(all);
  expect([checked.diagnostics, checked.verdict]).toEqual([[], "passed"]);
  expect(checkOf(checked, "bounds").outcome).toBe("passed");
  const simulated = await run(all, {}, "oclgrind");
  expect([simulated.diagnostics, simulated.verdict]).toEqual([[], "passed"]);
  const { trials } = await call("tune", { ...all, tune: { local: [[8]] } }, "pocl");
  expect(trials.map(({ ok }) => ok)).toEqual([true]);
  const program = await exported(all, "pocl");
  for (const vendors of Object.values(VENDORS)) expectPass(program(vendors));
  await expect(call("export", all, "pocl", { to: "python" })).rejects.toThrow("PyOpenCL cannot copy an image1d_t");
});

test("faults are found through each kind", async () => {
  const source = `float at(read_only image1d_buffer_t line, int i) { return read_imagef(line, i).x; } // pixel (30) of line read by work-item 30; line is 30
kernel void k(global const float *none, global const float *x, global float *tail, write_only image2d_array_t t, read_only image1d_buffer_t flat) {
  int i = get_global_id(0);
  float a = none[i]; // none[0] read by work-item 0; none is NULL
  float b = tail[i + 1]; // tail[32] read by work-item 31; tail has 32 elements
  write_imagef(t, (int4)(0, 0, i, 0), a + b + at(flat, i)); // pixel (0, 0, 3) of t written by work-item 3; t is 1×1×3
}
kernel void overlap(global const float *x, global float *tail) {
  int i = get_global_id(0);
  tail[i] = x[i + 16] + i; // data race on
}`;
  const [x, tail] = [{ buffer: "x" }, { buffer: "x", offset: 32 }];
  const launches = [
    { kernel: "k", global: [32], args: [{ buffer: null }, x, tail, { buffer: "t" }, { buffer: "flat" }] },
    { kernel: "overlap", global: [32], args: [x, tail] },
  ];
  const buffers = { ...floatBuffers("x"), t: image([1, 1, 3]), flat: image([30]) };
  expectMarkedLines(await run(documentWith(source, { buffers, launches }), { check: true }), source);
});

test("what a parameter cannot take is refused with its cause", async () => {
  const changed = (argument) => {
    const [launch] = all.launches;
    const args = [...launch.args.filter(({ name }) => name !== argument.name), argument];
    return { ...all, files: { ...all.files, "two.csv": "1,2\n3,4\n" }, launches: [{ ...launch, args }] };
  };
  for (const [argument, message] of [
    [
      { name: "tail", buffer: "x", offset: 1 },
      /argument tail: its offset of 1 elements is 4 bytes, .* a multiple of 128/,
    ],
    [{ name: "tail", buffer: "x", offset: 64 }, "leaves nothing of the 64 elements of x"],
    [{ name: "s", buffer: null }, "only a global or constant pointer can be NULL"],
    [{ name: "s", buffer: "layers" }, "it takes a sampler, not an image"],
    [{ name: "p", file: "two.csv" }, "two.csv: it holds 2 values of the type Params"],
  ])
    expect(errorsOf(await run(changed(argument), { watch: false }))).toMatch(message);
});

test("pipes, device queues and SVM get one refusal each", async () => {
  const source = `typedef struct Node { int value; global struct Node *next; } Node;
kernel void piped(read_only pipe int in) {}
kernel void queued(queue_t q) {}
kernel void table(global int *global *rows) {}
kernel void list(global Node *head) {}
// Oclgrind builds this only because the call falls away.
void spawn(global int *x) { if (0) enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *x = 1; }); }
kernel void parent(global int *x) { spawn(x); }`;
  for (const [kernel, message] of Object.entries({
    piped: "in is pipe int, and clplay has no pipes",
    queued: "no device queues",
    table: "no shared virtual memory",
    list: "head holds pointers",
    parent: "it calls enqueue_kernel, and clplay has no device queues",
  })) {
    const document = documentWith(source, { options: "-cl-std=CL2.0", launches: [{ kernel }] });
    const { diagnostics } = await run(document, {}, "oclgrind");
    expect(diagnostics.filter(({ stage }) => stage === "run")).toMatchObject([
      { message: expect.stringContaining(message) },
    ]);
  }
});

test("the command line has null, pointers, an offset, a value's file and packed pictures, and proposes each image", async () => {
  sandbox.write({
    "k.cl": `kernel void k(global const int *mask, global const int *a, global const int *b, int2 p, global int *out,
                  read_only image1d_buffer_t flat, read_only image2d_array_t layers) {
  int i = get_global_id(0);
  float4 pixel = read_imagef(flat, i - 4) + read_imagef(layers, (int4)(i - 4, 0, 1, 0));
  out[i] = mask ? pixel.x : p.x << 16 | p.y << 8 | (b[i] - a[i]);
}`,
    "p.csv": "200,100",
  });
  const args = ["mask=null", "b=&a[32]", "p=p.csv", "out=[0,0,0,0,0,0,0,0,0]"].flatMap((text) => ["--arg", text]);
  const saves = ["--save", "out=argb:argb.png", "--save", "out=rgba:rgba.png"];
  const result = await runCommand("k.cl", "--global", "5", "--offset", "4", ...args, ...saves);
  expect(checkOf(result, "bounds").outcome).toBe("passed");
  expect([errorsOf(result), valuesOf(result).out]).toEqual(["", range(9, (at) => (at < 4 ? 0 : 0xc86420))]);
  const lastPixel = (name) => [...decode(readFileSync(sandbox.path(name))).data.slice(-4)];
  expect(["argb.png", "rgba.png"].map(lastPixel)).toEqual([
    [200, 100, 32, 255],
    [32, 100, 200, 255],
  ]);
});

test("the command line reads a PNG into packed ints, seeds each random input, and takes unlaunched settings", async () => {
  const source = "kernel void j() {} kernel void k(global int *picture, global float *a, global float *b) {}";
  const picture = { view: "argb", init: { kind: "file", file: "p.png" } };
  sandbox.write({
    "p.png": encode({ width: 2, height: 1, data: Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8) }),
    "d.clplay.json": JSON.stringify({
      ...documentWith(source, { version: 2, files: { "k.cl": source, "p.png": { path: "p.png" } } }),
      launches: [{ kernel: "j" }],
      _unlaunched: { "/k": { buffers: { picture }, launches: [{ kernel: "k", global: [2] }] } },
    }),
  });
  const result = await runCommand(
    "d.clplay.json",
    "--kernel",
    "k",
    "--arg",
    "a=random",
    "--arg",
    "b=random",
    "--no-watch",
  );
  const { picture: packed, a, b } = valuesOf(result);
  expect([packed, a.length, new Set([...a, ...b]).size]).toEqual([[0x04010203, 0x08050607], 2, 4]);
  expect(JSON.stringify(result.diagnostics)).not.toContain("_unlaunched");
});
