import { describe, expect, it } from "vitest";
import { documentWith, errorsOf, listOf, range, sharedAgent } from "../../testing/running.ts";

const agent = sharedAgent();

const SOURCE = `
  kernel void twice(global float *x) { x[get_global_id(0)] *= 2; }
  kernel void add(global float *x, int amount) { x[get_global_id(0)] += amount; }
  kernel void sum(global float *x) { x[get_global_id(0)] += x[get_global_id(0)]; }
  kernel void talk(global float *x) { printf("item %d\\n", (int)x[get_global_id(0)]); }
  kernel void unrelated(global float *y) {}
  kernel void who(global int *x) {
  #ifdef POCL_DEVICE_ADDRESS_BITS
    x[0] = 1;
  #endif
  }`;
const twice = (x, rest = {}) => documentWith(SOURCE, { buffers: { x }, launches: [{ kernel: "twice" }], ...rest });
const ramp = (count) => ({ type: "float", count, init: { kind: "ramp" } });
const floats = (bytes) => [...new Float32Array(bytes.slice().buffer)];

describe("timing", () => {
  it("repeats a kernel that works in place without changing its result", async () => {
    const { buffers, launches, transfers } = await agent.passing(twice(ramp(64)), { repeats: 9 });
    expect(buffers.x.values).toEqual(range(64, (i) => 2 * i));
    const [{ count, bytes, minMs, medianMs, maxMs, gigabytesPerSecond }] = launches;
    expect([count, bytes, minMs > 0 && minMs <= medianMs && medianMs <= maxMs]).toEqual([9, 256, true]);
    expect(gigabytesPerSecond).toBeCloseTo(256 / medianMs / 1e6);
    expect(Object.keys(transfers)).toEqual(["uploadMs", "downloadMs"]);
  });

  it("runs launches in order for each step, sends frames, and times the steps after the first", async () => {
    const launches = [{ kernel: "twice" }, { kernel: "add", args: [{ name: "amount", expr: "step" }] }];
    const frames = [];
    const result = await agent.passing(
      twice({ ...ramp(64), view: "line" }, { launches, steps: 5 }),
      { frames: true, repeats: undefined },
      { on: { frame: ({ step, bytes }) => frames.push([step, floats(Uint8Array.from(bytes))[1]]) } },
    );
    expect(frames).toEqual([
      [0, 2],
      [1, 5],
      [2, 12],
      [3, 27],
      [4, 58],
    ]);
    expect([result.buffers.x.values[1], ...result.launches.map(({ count }) => count)]).toEqual([58, 4, 4]);
  });

  it("streams printf once, however often the kernel is repeated", async () => {
    let streamed = "";
    const document = twice(listOf("float", [7]), { launches: [{ kernel: "talk" }] });
    const on = { output: ({ text }) => (streamed += text) };
    const { output } = await agent.passing(document, { repeats: 5 }, { on });
    expect([output, streamed]).toEqual(["item 7\n", "item 7\n"]);
  });
});

describe("expect", () => {
  const check = async (wanted, rest = {}) => agent.run(twice({ ...ramp(64), expect: wanted }, rest));
  const offBy = (error) => range(64, (i) => (i === 32 ? 64 + error : 2 * i));

  it.each([
    [{}, 0, 2 ** -17],
    [{ abs: 0.5 }, 0.5, 0.75],
    [{ rel: 0.01 }, 0.5, 0.75],
    [{ ulp: 2 }, 2 ** -16, 2 ** -15],
  ])("with %j allows %s and not %s", async (tolerance, allowed, refused) => {
    expect((await check({ values: offBy(allowed), ...tolerance })).ok).toBe(true);
    const { ok, buffers } = await check({ values: offBy(refused), ...tolerance });
    const first = [{ index: 32, actual: 64, expected: 64 + refused }];
    expect([ok, buffers.x.check]).toMatchObject([false, { mismatches: 1, first }]);
  });

  it("runs a reference kernel from the same inputs", async () => {
    expect((await check({ reference: [{ kernel: "sum" }] })).ok).toBe(true);
    const wrong = await check({ reference: [{ kernel: "add", args: [{ name: "amount", value: 1 }] }] });
    expect(errorsOf(wrong)).toBe("x differs from the kernel add in 63 values. The first is x[0]: 0, expected 1.");
    const elsewhere = await check({ reference: [{ kernel: "unrelated" }] });
    expect(errorsOf(elsewhere)).toContain("no reference launch takes it");
  });

  it("holds a result against another device's", async () => {
    const device = { platform: "Oclgrind" };
    expect((await check({ device })).buffers.x.check).toMatchObject({ ok: true, against: agent.oclgrind.name });
    const differing = twice({ type: "int", count: 1, expect: { device } }, { launches: [{ kernel: "who" }] });
    expect(errorsOf(await agent.run(differing))).toContain("x[0]: 1, expected 0");
    expect(errorsOf(await check({ device: { name: "Z80" } }))).toContain("Z80, which is not on this machine");
  });
});

it("reads, outlines and compares a large result after its worker has gone", async () => {
  const count = 3 * 2 ** 20;
  const { runId, buffers } = await agent.passing(twice(ramp(count)));
  expect(buffers.x).toMatchObject({ truncated: true, stats: { min: 0, max: 2 * count - 2, mean: count - 1, nans: 0 } });
  expect(buffers.x.values).toHaveLength(4096);
  const other = await agent.passing(twice({ ...ramp(count), init: { kind: "ramp", start: 0.5 } }));
  const crash = documentWith("kernel void k(global int *o) { o[get_global_id(0) << 38] = 1; }");
  expect(errorsOf(await agent.run(crash, { watch: false }))).toContain("crashed");

  const ask = (method, params) => agent.client.call(method, { runId, buffer: "x", ...params });
  const read = async (params) => floats(Uint8Array.from((await ask("read", params)).bytes));
  expect(await read({ first: count - 2, count: 2 })).toEqual([2 * count - 4, 2 * count - 2]);
  expect(await read({ first: 1, count: 2, step: 10, rows: 2, rowStep: 1000 })).toEqual([2, 22, 2002, 2022]);
  await expect(read({ first: count, count: 1 })).rejects.toThrow(`x has only ${count} elements`);
  await expect(read({ first: 0, count: 1, part: "wrong" })).rejects.toThrow("No value of x is known to be wrong");
  // The tolerance lets the first three million pass.
  const reference = [{ kernel: "add", args: [{ buffer: "x" }, { value: 0 }] }];
  const failed = await agent.run(twice({ ...ramp(count), expect: { reference, abs: 3e6 } }), { watch: false });
  const late = { runId: failed.runId, first: 2_999_999, count: 4 };
  expect([...(await ask("read", { ...late, part: "wrong" })).bytes]).toEqual([0, 0, 1, 1]);
  expect((await read({ ...late, part: "expected" })).slice(2)).toEqual([3_000_001, 3_000_002]);
  expect([...(await ask("read", { ...late, first: 0, part: "wrong" })).bytes]).toEqual([0, 0, 0, 0]);
  await expect(read({ runId: "none", first: 0, count: 1 })).rejects.toThrow("no longer has");
  const { bytes } = await ask("envelope", { first: 0, count, buckets: 2 });
  expect([...new Float64Array(Uint8Array.from(bytes).buffer)]).toEqual([0, count - 2, count, 2 * count - 2]);
  expect((await ask("compare", { against: other.runId, tolerance: { abs: 1 } })).ok).toBe(true);
  expect((await ask("compare", { against: other.runId, tolerance: {} })).buffers.x.mismatches).toBe(count);
});

describe("a run on several devices", () => {
  const onBoth = async (document) => {
    const seen = [];
    const params = { devices: [agent.pocl.id, agent.oclgrind.id], document, repeats: 0 };
    const { results } = await agent.client.call("runOnDevices", params, {
      on: { result: ({ result }) => seen.push(result) },
    });
    expect(seen).toEqual(results);
    return results;
  };
  const who = (x) => twice({ type: "int", count: 1, ...x }, { launches: [{ kernel: "who" }] });

  it("holds each against the first", async () => {
    const [first, second] = await onBoth(who());
    expect([first.ok, first.agreement, second.ok]).toEqual([true, undefined, false]);
    expect(second.agreement).toMatchObject({ ok: false, reference: agent.pocl.id });
  });

  it("lets an expect decide", async () => {
    const results = await onBoth(who({ expect: { values: [0], abs: 1 } }));
    expect(results.map(({ ok }) => ok)).toEqual([true, true]);
  });

  it("takes no device for the reference on which the kernels did not finish", async () => {
    const source = "#ifdef POCL_DEVICE_ADDRESS_BITS\n#error no\n#endif\nkernel void k(global int *x) { *x = 1; }";
    const [first, second] = await onBoth(documentWith(source, { launches: [{ kernel: "k", global: [1] }] }));
    expect([first.diagnostics[0].stage, second.ok, second.agreement]).toEqual(["build", true, undefined]);
  });
});
