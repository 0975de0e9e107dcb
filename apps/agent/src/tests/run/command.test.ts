import { readFileSync } from "node:fs";
import { decode, encode } from "fast-png";
import { afterAll, expect, it } from "vitest";
import { Sandbox } from "../../testing/harness.ts";
import { documentWith, errorsOf, range, valuesOf } from "../../testing/running.ts";

const sandbox = new Sandbox();
afterAll(() => sandbox.dispose());

const SCALE = `kernel void scale(global float *y, global const float *x, float a, int n) {
  int i = get_global_id(0);
  if (i < n) y[i] = a * x[i];
}`;
sandbox.write({
  "scale.cl": SCALE,
  "two.cl": `${SCALE}\nkernel void ids(global int *o) { o[get_global_id(1) * get_global_size(0) + get_global_id(0)] = get_local_id(0); }`,
});

const run = (line) => sandbox.clplay(["run", ...line.split(" ")]);
const simulate = async (line) => {
  const { json, status } = await run(`${line} -d oclgrind --json`);
  return { status, ...(json.results?.[0] ?? json) };
};

it("overrides the kernel, the sizes and the arguments", async () => {
  expect(valuesOf(await simulate("two.cl --kernel ids --global 4x2 --local 2,1")).o).toEqual([0, 1, 0, 1, 0, 1, 0, 1]);
  expect(valuesOf(await simulate("two.cl --kernel scale --arg x=1,2,4 --arg a=-0.5")).y).toEqual([-0.5, -1, -2]);
  expect(valuesOf(await simulate("scale.cl -D N=2 --arg n=N+1 --arg x=5")).y).toEqual([10, 10, 10]);
  const spaced = await sandbox.clplay(["run", "scale.cl", "--global", "3 x 1", "--arg", "x=1 2 3", "--json"]);
  expect(valuesOf(spaced.json.results[0]).y).toEqual([2, 4, 6]);
});

it("exits with 2 for wrong usage and unreadable input, and with 1 for a failed run", async () => {
  const buffers = { x: { type: "float", init: { kind: "file", file: "x.csv" } } };
  sandbox.write({ "lost.clplay.json": documentWith(SCALE, { buffers }) });
  const refusal = (text) => ({ status: 2, error: { message: expect.stringContaining(text) } });
  expect(await simulate("two.cl")).toEqual(refusal("--kernel:\n  scale\n  ids"));
  expect(await simulate("scale.cl --arg m=1")).toEqual(refusal("--arg m"));
  expect(await simulate("lost.clplay.json")).toEqual(refusal('add "x.csv": { "path": "x.csv" } to "files"'));
  expect(await simulate("scale.cl --global 10 --local 4")).toMatchObject({ status: 1, ok: false });
});

it("takes a CSV file in, and saves every format, each of which it reads again", async () => {
  sandbox.write({ "x.csv": "value\r\n0.25\r\n0.5\r\n0\r\n0.125\r\n" });
  const names = ["y.raw", "y.npy", "y.csv"];
  await simulate(`scale.cl --arg x=x.csv ${names.map((name) => `--save y=out/${name}`).join(" ")}`);
  expect(readFileSync(sandbox.path("out/y.csv"), "utf8")).toBe("0.5\n1\n0\n0.25\n");
  expect(readFileSync(sandbox.path("out/y.raw"))).toEqual(Buffer.from(Float32Array.of(0.5, 1, 0, 0.25).buffer));
  const files = Object.fromEntries(names.map((name) => [name, { path: `out/${name}` }]));
  const buffers = {
    x: { type: "float", init: { kind: "file", file: "y.raw" }, expect: { file: "y.csv" } },
    y: { type: "float", expect: { file: "y.npy" } },
  };
  sandbox.write({ "again.clplay.json": { ...documentWith(SCALE), files: { "k.cl": SCALE, ...files }, buffers } });
  expect((await simulate("again.clplay.json --arg a=1")).status).toBe(0);
  expect(errorsOf(await simulate("again.clplay.json --arg a=3"))).toContain("y differs from y.npy in 3 values");
});

it("takes a PNG as an image, and saves one", async () => {
  const data = Uint8Array.from(range(24, (at) => at * 10));
  sandbox.write({
    "in.png": encode({ width: 3, height: 2, data }),
    "invert.cl": `kernel void invert(read_only image2d_t from, write_only image2d_t to) {
      int2 at = (int2)(get_global_id(0), get_global_id(1));
      write_imagef(to, at, 1 - read_imagef(from, at));
    }`,
  });
  await simulate("invert.cl --arg from=in.png --save to=out.png");
  expect(decode(readFileSync(sandbox.path("out.png")))).toMatchObject({
    width: 3,
    data: data.map((byte) => 255 - byte),
  });
});

it("prints a large mean with all its digits", async () => {
  sandbox.write({ "big.cl": "kernel void k(global ulong *o) { o[0] = 34359869441UL; }" });
  const { stdout } = await run("big.cl -d oclgrind --global 1");
  expect(stdout).toContain("o ulong[1]: min 34359869441, max 34359869441, mean 34359869441");
});

it("says whether all devices agree", async () => {
  sandbox.write({
    "off.cl": "kernel void k(global float *o) {\n#ifdef POCL_DEVICE_ADDRESS_BITS\n o[0] = 0.25f;\n#endif\n}",
  });
  const [strict, loose] = await Promise.all(
    ["", " --abs 0.25"].map((flag) => run(`off.cl --global 1 -d all --json${flag}`)),
  );
  expect([strict.status, errorsOf(strict.json.results[1])]).toEqual([
    1,
    expect.stringContaining("o[0]: 0, expected 0.25"),
  ]);
  expect([loose.status, loose.json.results[1].agreement.ok]).toEqual([0, true]);
});

it("runs a binary in place of the source, but checks the source", async () => {
  const sourceWith = (factor, more) => `typedef struct { char c; int n; } Pair;
    kernel void k(global Pair *p) { ${more} p[get_global_id(0)].n *= ${factor}; }`;
  sandbox.write({ "pair.cl": sourceWith(3, "") });
  expect((await sandbox.clplay(["build", "pair.cl", "-o", "bin/"])).status).toBe(0);
  sandbox.write({ "pair.cl": sourceWith(5, "int unused = p[2].n;") });
  const { json } = await run("pair.cl --binary bin/ --global 2 --arg p=[0,1,2,3] --json");
  expect(valuesOf(json.results[0]).p).toEqual([0, 3, 2, 9]);
  const checked = await run("pair.cl --binary bin/ --global 2 --arg p=[0,1,2,3] --check");
  expect([checked.status, checked.stdout]).toEqual([1, expect.stringMatching(/pair\.cl:2:\d+: error: p\[2\] read by/)]);
  expect(checked.stdout).toContain("Check ran the source, not the binary");
});
