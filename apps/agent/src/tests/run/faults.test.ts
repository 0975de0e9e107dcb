import { withResolvers } from "@clplay/engine/promises";
import { describe, expect, it } from "vitest";
import { documentWith, errorsOf, sharedAgent } from "../../testing/running.ts";

const agent = sharedAgent();
const UNWATCHED = { watch: false };
const onOclgrind = () => ({ check: true, device: agent.oclgrind.id });

const SOURCE = `
  kernel void put(global int *o, int shift) { o[(long)get_global_id(0) + shift] = 1; }
  kernel void spin(volatile global int *o) { while (o[0] == 0) {} }
  kernel void wild(global int *o) { o[get_global_id(0) << 38] = 1; }
  kernel void chat(volatile global int *o) { printf("%0100d\\n", 1); }
  kernel void mixed(constant int *table, local int *scratch, uchar small, sampler_t s, read_only image2d_t picture) {}
  __attribute__((reqd_work_group_size(4, 1, 1))) kernel void fixed(global int *o) {}`;
const launching = (kernel, launch = {}, buffers = {}) =>
  documentWith(SOURCE, {
    buffers: { o: { type: "int", count: 8 }, ...buffers },
    launches: [{ kernel, global: [8], ...launch }],
  });
const withArgument = (kernel, name, argument, buffers = {}) =>
  launching(kernel, { args: [{ name, ...argument }] }, buffers);
const shifted = (value) => withArgument("put", "shift", { value });

it.each([
  ["the local size 3 does not divide the global size 8", launching("put", { local: [3] })],
  ["is too large: a work-group of this kernel has at most", launching("put", { global: [8192], local: [8192] })],
  ["the local size 2×2 and the global size 8 differ in dimensions", launching("put", { local: [2, 2] })],
  ["the offset 0×0 and the global size 8 differ", launching("put", { offset: [0, 0] })],
  ["is not its reqd_work_group_size, 4×1×1", launching("fixed", { local: [8] })],
  ['the size "4 / 8", which is 0, must be from 1', launching("put", { global: ["4 / 8"] })],
  ["CL_DEVICE_MAX_MEM_ALLOC_SIZE", launching("put", {}, { o: { type: "int", count: 2 ** 40 } })],
  ["argument o: it is global int*, so it takes a buffer, not a value", withArgument("put", "o", { value: 1 })],
  ["so it takes a value, not a buffer", withArgument("put", "shift", { buffer: "o" })],
  ["so it takes an image, not a buffer", withArgument("mixed", "picture", { buffer: "o" })],
  ['there is no buffer "p"', withArgument("put", "o", { buffer: "p" })],
  ['it has no parameter "n". It has: o, shift', withArgument("put", "n", { value: 1 })],
  ["it takes 2 arguments, and 1 are given", launching("put", { args: [{ buffer: "o" }] })],
  ["argument small: 256 is out of range for uchar", withArgument("mixed", "small", { value: 256 })],
  ["of local memory, over the device's", withArgument("mixed", "scratch", { localBytes: 2 ** 30 })],
  ["for constant memory", launching("mixed", {}, { table: { type: "int", count: 2 ** 24 } })],
  ["repeat needs normalized coordinates", withArgument("mixed", "s", { sampler: { addressing: "repeat" } })],
  [
    "it has 8 elements, but expect has 1",
    launching("put", {}, { o: { type: "int", count: 8, expect: { values: [1] } } }),
  ],
  ['add "o.csv": { "path": "o.csv" }', launching("put", {}, { o: { init: { kind: "file", file: "o.csv" } } })],
  ['no kernel "absent"', launching("absent")],
])("names the broken rule: %s", async (rule, document) => {
  const result = await agent.run(document);
  expect([result.ok, errorsOf(result)]).toEqual([false, expect.stringContaining(rule)]);
});

it("fails a run that writes just outside a buffer", async () => {
  expect(errorsOf(await agent.run(shifted(1), UNWATCHED))).toBe(
    "A kernel wrote past the end of o: at o[8], and it has 8 elements.",
  );
  expect(errorsOf(await agent.run(shifted(-1), UNWATCHED))).toContain("before the start of o: at o[-1]");
});

it("reports a crash, and runs the next kernel", async () => {
  const { diagnostics } = await agent.run(launching("wild"), UNWATCHED);
  expect(diagnostics.at(-1)).toMatchObject({
    message: expect.stringMatching(/pocl.* crashed \(SIG\w+\) while running k\.cl/),
    hint: expect.stringContaining("--check"),
  });
  await agent.passing(shifted(0));
});

it("builds while an endless kernel runs, and stops that on cancel or at the time-out", async () => {
  const stop = new AbortController();
  const running = withResolvers();
  const endless = agent.run(
    launching("spin", { global: [1] }),
    {},
    { signal: stop.signal, on: { progress: running.resolve } },
  );
  await running.promise;
  expect((await agent.call("build", documentWith("kernel void meanwhile() {}"))).ok).toBe(true);
  stop.abort();
  await expect(endless).rejects.toMatchObject({ kind: "cancelled" });
  const timedOut = await agent.run(launching("spin", { global: [1] }), { timeoutSeconds: 1 });
  expect(errorsOf(timedOut)).toContain("timed out after 1 s while running k.cl");
  await agent.passing(shifted(0));
});

it("cuts endless printf off with a note", async () => {
  const stop = new AbortController();
  let output = "";
  const onOutput = ({ text }) => {
    output += text;
    if (text.includes("cut off")) stop.abort();
  };
  const options = { signal: stop.signal, on: { output: onOutput } };
  const endless = { ...launching("chat", { global: [1000] }), steps: 2 ** 40 };
  await expect(agent.run(endless, {}, options)).rejects.toMatchObject({ kind: "cancelled" });
  expect(output.slice(2 ** 20)).toBe("\n[The output is cut off at its limit of 1 MiB.]\n");
});

describe("Check on Oclgrind", () => {
  const kernelWith = (body) =>
    documentWith(`kernel void k(global int *o) {\n  local int shared[8];\n  int i = get_global_id(0);\n  ${body}\n}`, {
      buffers: { o: { type: "int", count: 8 } },
      launches: [{ kernel: "k", global: [8], local: [8] }],
    });

  it.each([
    ["int unused = o[i + 8];", /invalid read/],
    ["shared[i + 1] = 1;", /local memory|index/i],
    ["shared[0] = i;", /data race/],
    ["if (i < 4) barrier(CLK_LOCAL_MEM_FENCE);", /barrier/],
  ])("marks the line of %s", async (body, message) => {
    const { ok, diagnostics } = await agent.run(kernelWith(body), onOclgrind());
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    expect([ok, errors[0]]).toMatchObject([false, { file: "k.cl", line: 4, message: expect.stringMatching(message) }]);
    expect(errors.length).toBeLessThanOrEqual(2);
  });

  it("folds repeats together", async () => {
    const { diagnostics } = await agent.run(kernelWith("o[i] = o[i + 8] + 1;"), onOclgrind());
    expect(diagnostics).toMatchObject([{ line: 4, count: 8 }]);
  });

  it("tells what it has found before it is cancelled, and checks again afterwards", async () => {
    const stop = new AbortController();
    const found = withResolvers();
    const options = { signal: stop.signal, on: { findings: found.resolve } };
    const endless = agent.run(kernelWith("o[8] = 1; while (o[0] == 0) {}"), onOclgrind(), options);
    expect((await found.promise).diagnostics[0]).toMatchObject({ line: 4, message: expect.stringContaining("write") });
    stop.abort();
    await expect(endless).rejects.toMatchObject({ kind: "cancelled" });
    await agent.passing(kernelWith("o[i] = i;"), onOclgrind());
  });
});
