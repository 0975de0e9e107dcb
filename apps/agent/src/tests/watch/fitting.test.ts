import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { documentWith, errorsOf, range, sharedAgent } from "../../testing/running.ts";
import { checkOf } from "../../testing/watching.ts";

const agent = sharedAgent();

const SOURCE = `kernel void next(global const float *x, global float *y, int n) {
  int i = get_global_id(0);
  if (i < n) y[i] = x[i + 1];
}
kernel void early(global float *y, int mode) {
  int i = get_global_id(0);
  if (mode != 3)
    return;
  float a = i;
  a *= 2;
  a += 1;
  y[i] = a;
}
kernel void back(global const float *x, global float *y, int shift) {
  y[get_global_id(0)] = x[(int)get_global_id(0) - shift];
}
kernel void lost(global const float *x, global float *y, int a, int b) {
  y[get_global_id(0)] = x[-1 - a * a - b * b];
}
kernel void curve(global const float *x, global float *y, local float *wide) {
  int i = get_global_id(0), me = 3 * get_local_id(0);
  wide[me] = x[i];
  if (i > 1) y[i] = wide[me] - 2 * x[i - 1] + x[i - 2];
}
kernel void sparse(global const float *x, global float *y) {
  y[get_global_id(0)] = x[1000 * get_global_id(0)] + x[0];
}`;

const launching = (kernel, values = {}, buffers = {}) => {
  const args = Object.entries(values).map(([name, value]) => ({ name, value }));
  return documentWith(SOURCE, { buffers, launches: [{ kernel, args }] });
};
const told = ({ diagnostics }) =>
  diagnostics.map(({ severity, line = "", message }) => `${severity} ${line}: ${message}`);
const GROWN = "warning 3: This goes past the 8 elements proposed for x, so x was grown to 9.";

it("grows a proposed buffer, with a warning at the line, for a run, a Check, a plan and several devices", async () => {
  const document = launching("next", { n: 8 });
  expect((await agent.call("plan", document)).buffers.x.count).toBe(8);
  const result = await agent.passing(document);
  expect([told(result), result.buffers.y.values]).toEqual([[GROWN], range(8, (i) => i + 1)]);
  expect(checkOf(result, "bounds").reason).toContain("only since proposed arguments were changed");
  expect(await agent.call("plan", document)).toEqual(result.setup);
  expect(await agent.passing(document, { check: true })).toMatchObject({ setup: result.setup, verdict: "unchecked" });
  const devices = [agent.oclgrind.id, agent.pocl.id];
  const { results } = await agent.client.call("runOnDevices", { document, devices, repeats: 0 });
  expect(results.map((one) => [one.ok, one.setup, told(one)])).toEqual(
    devices.map(() => [true, result.setup, [GROWN]]),
  );
});

it("warns where a kernel goes past a count that it was told, though the data or the launch would hide it", async () => {
  const source = `kernel void k(global const float *x, global const float *w, global int *hist, global float4 *y, int n, int nw, int bins) {
  int i = get_global_id(0);
  if (4 * i >= n) return;
  y[i] = vload4(i, x);
  for (int j = 0; j <= nw; j++) y[i] += w[j];
  atomic_inc(&hist[clamp((int)x[i], 0, bins)]);
}
kernel void upto(global float *y, global float *sums, int n) {
  int i = get_global_id(0);
  if (i <= n) y[i] = 1;
  if (i <= n - 1 && get_local_id(0) == 0) sums[get_group_id(0)] = 1;
}`;
  const launched = (kernel, value, more) =>
    documentWith(source, { launches: [{ kernel, args: [{ name: "n", value }], ...more }] });
  expect(told(await agent.passing(launched("k", 1022))).sort()).toEqual([
    "warning 4: This goes past the 1,022 elements proposed for x, so x was grown to 1,024.",
    "warning 5: This goes past the 8 elements proposed for w, so w was grown to 9.",
    "warning 6: This goes past the 8 elements proposed for hist, so hist was grown to 9.",
  ]);
  const exact = await agent.passing(launched("upto", 128));
  expect([told(exact), exact.launches[0].global, exact.buffers.y.count]).toEqual([
    [expect.stringMatching(/^warning 10: This goes past y once the global size is larger/)],
    [128],
    128,
  ]);
  expect(checkOf(exact, "bounds").reason).toContain("only at the proposed global size");
  expect(told(await agent.passing(launched("upto", 128, { global: [128] })))).toEqual([]);
});

it("fits a sweep once, for all its trials", async () => {
  const result = await agent.call("tune", { ...launching("next", { n: 8 }), tune: { local: [[2], [4]] } });
  expect([told(result).filter((text) => text.includes("grown")), result.trials.map(({ ok }) => ok)]).toEqual([
    [GROWN],
    [true, true],
  ]);
});

it("does not let a define win that takes one proposed input for another", async () => {
  const source =
    "kernel void add(global const float *a, global const float *b, global float *c) { int i = get_global_id(0); c[i] = a[i] + (SAME ? a : b)[i]; }";
  const document = { version: 1, main: "k.cl", files: { "k.cl": source }, defines: { SAME: "0" } };
  const { trials } = await agent.call("tune", { ...document, tune: { defines: { SAME: ["0", "1"] }, local: [[64]] } });
  expect(trials.map(({ ok }) => ok)).toEqual([true, false]);
});

it("never changes what the user set", async () => {
  const short = await agent.run(launching("next", { n: 8 }, { x: { type: "float", count: 8 } }));
  expect([errorsOf(short), short.setup.buffers.x.count]).toEqual(["x[8] read by work-item 7; x has 8 elements", 8]);
  const skipped = await agent.passing(launching("early", { mode: 1 }));
  expect(told(skipped)).toContainEqual(expect.stringMatching(/skipped most of its kernel.* 3 of 7 statements/));
  expect(skipped.coverage.unreachedLines).toEqual([9, 10, 11, 12].map((line) => ({ file: "k.cl", line })));
});

it("mends a scalar that makes the kernel return early, or go before a buffer's start", async () => {
  const early = await agent.passing(launching("early"));
  expect(told(early)).toEqual([
    "note : With the proposed mode = 1, most of the kernel was skipped, so it was set to 3.",
  ]);
  expect([early.buffers.y.values[4], early.coverage.unreachedLines]).toEqual([9, [{ file: "k.cl", line: 8 }]]);
  expect(told(await agent.passing(launching("back")))).toEqual([
    "warning 15: With the proposed shift = 1, this is out of bounds, so it was set to 0.",
  ]);
});

it("grows local memory, and replaces inputs that cancel out", async () => {
  const result = await agent.passing(launching("curve"));
  expect(told(result).join("\n")).toMatch(/wide was grown to 768[\s\S]*random ones were put in x\./);
  expect(result.buffers.y.changed).toBe("values");
});

it("does not pad local memory for an index that is off by one, and gives pitches their rows' length", async () => {
  const source = `kernel void reverse(global float *y, local float *t) {
  t[get_local_id(0)] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  y[get_global_id(0)] = t[get_local_size(0) - get_local_id(0)];
}
kernel void rows(global const uchar *src, int src_step, global float *y, int ldy, int rows, int cols) {
  int x = get_global_id(0), row = get_global_id(1);
  if (x < cols && row < rows) y[row * ldy + x] = *(global const float *)(src + mad24(row, src_step, 4 * x));
}`;
  const launched = (kernel) => documentWith(source, { launches: [{ kernel }] });
  expect(told(await agent.run(launched("reverse")))).toContainEqual(
    expect.stringMatching(/^warning 4: .* t was grown/),
  );
  const [{ args }] = (await agent.call("plan", launched("rows"))).launches;
  expect(args.flatMap(({ value }) => value ?? [])).toEqual([256, 64, 64, 64]);
});

it("gives up within five watched runs, and names the guesses", async () => {
  let runs = 0;
  const progress = ({ phase }) => {
    runs += Number(phase === "Watching");
  };
  const result = await agent.run(launching("lost", { b: 0 }), {}, { on: { progress } });
  expect([checkOf(result, "bounds").outcome, runs > 1 && runs <= 5]).toEqual(["failed", true]);
  expect(told(result)).toContainEqual(expect.stringMatching(/^note : No arguments were found.*Look at: a\.$/));
});

it("does not blame the driver for unfitted guesses on several devices", async () => {
  const document = documentWith("kernel void k(global int *o, long far) { o[far << 40] = 1; }");
  const devices = [agent.pocl.id, agent.oclgrind.id];
  const { results } = await agent.client.call("runOnDevices", { document, devices, watch: false });
  expect(errorsOf(results[0])).toMatch(/^The run on .* crashed/);
  for (const result of results)
    expect(told(result)).toContainEqual(expect.stringMatching(/not fitted.*Look at: o, far/));
});

it("names a proposed local size beside a race", async () => {
  const source = "kernel void k(global int *o, local int *row) { row[get_local_id(0)] = get_global_id(1); }";
  expect(told(await agent.run(documentWith(source), { check: true }))).toContainEqual(
    expect.stringMatching(/^note : Races are not fitted.*Look at: the local size\.$/),
  );
});

it("counts the bytes that were touched, and leaves GB/s out where they are not known", async () => {
  const document = launching("sparse");
  const { launches, buffers } = await agent.passing(document);
  expect([buffers.x.count, launches[0].bytes]).toEqual([1_024_000, 2 * 4096]);
  const twice = documentWith(
    "kernel void k(global const float *a, global float *b) { int i = get_global_id(0); b[i] = a[i] + 1; }",
    {
      buffers: { a: { type: "float", count: 96 } },
      launches: [{ kernel: "k", global: [64], local: [64], args: [{ name: "b", buffer: "a", offset: 32 }] }],
    },
  );
  expect((await agent.run(twice)).launches[0].bytes).toBe(4 * 96);
  const [unwatched] = (await agent.passing(document, { watch: false })).launches;
  expect([unwatched.bytes, unwatched.gigabytesPerSecond]).toEqual([undefined, undefined]);
});

it("launches a tiled product on whole matrices", async () => {
  const source = readFileSync(new URL("../run/fixtures/tiled.cl", import.meta.url), "utf8");
  const launches = [{ kernel: "mm", args: [{ name: "n", value: 128 }] }];
  const result = await agent.passing(documentWith(source, { launches }));
  expect(result.launches).toMatchObject([{ global: [128, 128], local: [16, 16], bytes: 3 * 4 * 128 * 128 }]);
  expect([told(result), result.coverage.unreachedLines]).toEqual([[], []]);
});
