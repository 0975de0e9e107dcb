import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { isRunning, startAgent, workersOf } from "../../testing/builds.ts";
import { Sandbox } from "../../testing/harness.ts";
import { documentWith, sharedAgent } from "../../testing/running.ts";

const agent = sharedAgent();

const MODES = `kernel void k(volatile global uint *o) {
  size_t i = get_global_id(0);
#if MODE == 0 || MODE == 1
  for (int round = 0; round < (MODE == 0 ? 100000 : 100); round++) o[i] = i;
#elif MODE == 2
  o[i] = 0;
#elif MODE == 3
  #error no such mode
#elif MODE == 4
  o[i << 38] = 1;
#elif MODE == 5
  while (o[i] < 99) {}
#else
  o[i] = i;
  o[64] = 1;
#endif
}`;
const modes = (values, rest = {}) =>
  documentWith(MODES, {
    buffers: { o: { type: "uint", count: 64 } },
    launches: [{ kernel: "k", global: [64], local: [64] }],
    tune: { defines: { MODE: values } },
    ...rest,
  });
const outcomesOf = ({ trials }) => trials.map(({ outcome }) => outcome);

it("picks the right one among wrong, unbuildable, crashing and hanging configurations", async () => {
  const result = await agent.call("tune", modes([0, 2, 3, 4, 5, 6, 1]), { timeoutSeconds: 8 });
  expect(outcomesOf(result)).toEqual(["timed", "wrong", "buildFailed", "crashed", "timedOut", "wrong", "timed"]);
  expect(result.trials[1].message).toContain("differs from the starting configuration");
  expect(result.trials[2].message).toContain("no such mode");
  expect(result.best.defines).toEqual({ MODE: "1" });
  expect(result.startMs).toBeGreaterThan(0);
});

it("goes by expect where there is one, even if the starting configuration is wrong", async () => {
  const buffers = { o: { type: "uint", count: 64, expect: { values: [...Array(64).keys()] } } };
  const result = await agent.call("tune", modes([2, 1], { buffers, defines: { MODE: 2 } }));
  expect([outcomesOf(result), result.best.index, result.startMs]).toEqual([["wrong", "timed"], 1, undefined]);
});

it("refuses to sweep with nothing right to match, or on a simulator", async () => {
  await expect(agent.call("tune", modes([6, 1], { defines: { MODE: 6 } }))).rejects.toThrow(
    "the starting configuration is the one to match",
  );
  await expect(agent.call("tune", modes([1]), { device: agent.oclgrind.id })).rejects.toThrow("is a simulator");
});

it("follows a required work-group size that depends on a define", async () => {
  const source = `__attribute__((reqd_work_group_size(G, 1, 1)))
    kernel void k(global int *o, local int *own) { own[get_local_id(0)] = get_global_id(0); o[get_global_id(0)] = own[get_local_id(0)]; }`;
  const result = await agent.call("tune", documentWith(source, { tune: { defines: { G: [4, 512, 7] } } }));
  expect(outcomesOf(result)).toEqual(["timed", "timed", "invalid"]);
  expect(result.trials[2].message).toContain("does not divide");
});

it("proposes local sizes with the defines where the launch has none, within the constraints", async () => {
  const source = "kernel void k(global int *o) { o[get_global_id(0)] = get_local_size(0) == G; }";
  const document = documentWith(source, {
    buffers: { o: { type: "int", count: 64, expect: { values: Array(64).fill(1) } } },
    launches: [{ kernel: "k", global: [64] }],
    tune: { defines: { G: [32] }, constraints: ["local0 >= 32"] },
  });
  const { trials, best } = await agent.call("tune", document);
  expect([trials.map(({ local }) => local), best.local]).toEqual([[[32], [64]], [32]]);
});

it("leaves its worker warm for the next run", async () => {
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.dispose());
  const own = await startAgent(sandbox);
  const [only] = workersOf(own, "pocl");
  const params = { device: own.pocl.id, document: modes([1], { defines: { MODE: 1 } }), watch: false };
  await own.client.call("tune", params);
  expect([(await own.client.call("run", params)).ok, isRunning(only)]).toEqual([true, true]);
});

it("sweeps a data file as it is now, in a worker that has swept an earlier one of its name", async () => {
  for (const value of [3, 5]) {
    const document = documentWith("kernel void k(global const int *x, global int *o) { *o = *x; }", {
      buffers: { x: { init: { kind: "file", file: "x.csv" } }, o: { expect: { values: [value] } } },
      launches: [{ kernel: "k", global: [1] }],
      tune: { local: [[1]] },
    });
    document.files["x.csv"] = `${value}\n`;
    expect(outcomesOf(await agent.call("tune", document, { watch: false }))).toEqual(["timed"]);
  }
});

it("has told of its trials by the time it is cancelled, and frees the device", async () => {
  const stop = new AbortController();
  const trials = [];
  const trial = (event) => trials.push(event) && stop.abort();
  const sweep = agent.call("tune", modes([1, 5]), {}, { signal: stop.signal, on: { trial } });
  await expect(sweep).rejects.toMatchObject({ kind: "cancelled" });
  expect(trials[0]).toMatchObject({ defines: { MODE: "1" }, ok: true });
  await agent.passing(modes([1], { defines: { MODE: 1 } }));
});

it("sweeps a bare kernel's local sizes from the command line, within a budget, and saves them as CSV", async () => {
  agent.sandbox.write({ "fill.cl": "kernel void fill(global int *o) { o[get_global_id(0)] = 7; }" });
  const { status, json } = await agent.sandbox.clplay(["tune", "fill.cl", "--budget", "3", "-o", "t.csv", "--json"]);
  expect([status, outcomesOf(json), json.spaceSize > 3]).toEqual([0, ["timed", "timed", "timed"], true]);
  expect(json.trials.map(({ local }) => local)).toContainEqual(json.best.local);
  expect(readFileSync(agent.sandbox.path("t.csv"), "utf8")).toMatch(/^local,outcome,medianMs.*\n(\d*,timed,.*\n){3}$/);
});

it("writes the winner of a search into the document and a header, and loses nothing else", async () => {
  const { sandbox } = agent;
  const text = (mode, local) =>
    `\uFEFF{\r\n\t"version":1, "main": "m.cl", "_ö": [1.50, 12345678901234567890],\r\n\t"files": {"m.cl": {"path": "m.cl"}},\r\n\t"defines": {"MODE": ${mode}},\r\n\t"launches": [{\r\n\t\t"kernel": "k",\r\n\t\t"global": [64]${local}\r\n\t}],\r\n\t"tune": {"defines": {"MODE": [1, 2]}, "local": [[32]]}\r\n}`;
  sandbox.write({ "m.cl": MODES, "m.clplay.json": text(0, ""), "mine.h": "#define MINE\n" });
  const tune = (...flags) => sandbox.clplay(["tune", "m.clplay.json", "--no-watch", ...flags]);
  const read = (name) => readFileSync(sandbox.path(name), "utf8");
  expect(await tune("--apply", "-D", "MODE=1")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--define"),
  });
  expect(await tune("--header", "mine.h")).toMatchObject({ status: 2, stderr: expect.stringContaining("in the way") });
  expect((await tune("--apply", "--header", "best.h")).status).toBe(0);
  expect(read("m.clplay.json")).toBe(text(1, ',\r\n\t\t"local": [32]'));
  expect(read("best.h")).toContain(
    "#ifndef MODE\n#define MODE 1\n#endif\n#ifndef TUNED_LOCAL0\n#define TUNED_LOCAL0 32\n",
  );
  sandbox.write({ "m.cl": `#include "best.h"\n${MODES}` });
  const again = await tune("--header", "best.h", "--budget", "1", "--json");
  expect([again.status, again.json.trials]).toMatchObject([0, [{ isStart: true }]]);
  expect(read("best.h")).toContain("#define MODE 1");
});

it("prints what it has found when it is interrupted", async () => {
  const source = `kernel void plain(global int *o) { o[get_global_id(0)] = 1; }
    kernel void k(volatile global int *o) { while (get_local_size(0) == 8 && o[0] == 0) {} o[get_global_id(0)] = 1; }`;
  const document = documentWith(source, {
    defines: { N: 16 },
    buffers: { o: { type: "int", count: "N", expect: { reference: [{ kernel: "plain", global: ["N"] }] } } },
    launches: [{ kernel: "k", global: ["N"], local: [1] }],
    tune: { defines: { N: [8] }, local: [[2], [4], [8]] },
  });
  const { sandbox } = agent;
  sandbox.write({ "stuck.clplay.json": document });
  const child = sandbox.spawn(["tune", "stuck.clplay.json", "--json", "--timeout", "100"]);
  const output = child.stdout.toArray();
  // At another size than the start's, each check has a folder for its reference. A second means that the first is done.
  const folders = new Set();
  const secondCheck = () => {
    for (const root of readdirSync(sandbox.env.TMPDIR))
      for (const name of readdirSync(join(sandbox.env.TMPDIR, root))) if (name.startsWith("trial")) folders.add(name);
    expect(folders.size).toBeGreaterThan(1);
  };
  await vi.waitFor(secondCheck, { interval: 10, timeout: 100_000 });
  child.kill("SIGINT");
  await once(child, "close");
  expect(JSON.parse(Buffer.concat(await output).toString()).trials[0]).toMatchObject({ local: [2], ok: true });
});
