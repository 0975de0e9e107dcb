import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sum } from "@clplay/experiment/data";
import { expect, it } from "vitest";
import { patternsSetup } from "../../testing/counted-kernels.ts";
import { repository } from "../../testing/harness.ts";
import { documentWith, sharedAgent } from "../../testing/running.ts";
import { floatBuffers } from "../../testing/watching.ts";

const agent = sharedAgent();
const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");

it("agrees within 10% with the requests, sectors and bank conflicts that ncu counted for CUDA twins", async () => {
  const source = fixture("patterns.cl");
  const { launches } = await agent.call("profile", documentWith(source, patternsSetup(source)), {
    repeats: 0,
    timeoutSeconds: 600,
  });
  const [names, ...rows] = fixture("ncu.csv")
    .trim()
    .split("\n")
    .map((row) => row.split(","));
  expect(launches.map(({ kernel }) => kernel)).toEqual(rows.map(([kernel]) => kernel));
  for (const [at, { kernel, lines }] of launches.entries()) {
    const counted = (name) => sum(names.map((column, index) => (column.includes(name) ? Number(rows[at][index]) : 0)));
    const modelled = (name) =>
      sum(lines.flatMap(({ accesses }) => accesses).map((one) => one.requests * (one[name] ?? 0)));
    const requestsTo = (space) =>
      sum(lines.flatMap(({ accesses }) => accesses).map((one) => (one.space === space ? one.requests : 0)));
    const ratios = [requestsTo("global") / counted("t_requests"), modelled("sectorsPerRequest") / counted("t_sectors")];
    const passes = counted("wavefronts");
    if (passes > 0)
      ratios.push(modelled("bankWays") / requestsTo("local") / (passes / (passes - counted("bank_conflicts"))));
    for (const ratio of ratios) expect(Math.abs(ratio - 1), `${kernel}: ${ratios}`).toBeLessThan(0.1);
  }
});

it("names first the fault that a kernel has, at its line", async () => {
  const source = `kernel void fields(global const float *a, global float *c) {
      c[get_global_id(0)] = ((global const float4 *)a)[get_global_id(0)].x; }
    kernel void either(global float *c) { int i = get_global_id(0); float v = c[i];
      if (i % 2) v = sin(v) + cos(v) * exp(v); else v = log(v) - tan(v) * sqrt(v);
      c[i] = v; }
    kernel void uneven(global float *c) { int i = get_global_id(0); float v = c[i];
      for (int lap = 0; lap < (i % 32 ? 1 : 500); lap++) v = v * 0.5f + 1;
      c[i] = v; }
    kernel void literal(global float *c) { int i = get_global_id(0); double wanted = i * 0.1;
      c[i] = c[i] * 0.1 + M_PI; c[i] += (float)(wanted * 2.0); }
    kernel void again(global const float *a, global float *c) { int i = get_global_id(0); float v = 0;
      for (int k = 0; k < 64; k++) v += a[(i + 32 * k) % 1024];
      c[i] = v; }
    kernel void sound(global float *c) { int i = get_global_id(0); if (i < 16000) c[i] *= 0.1f; }
    kernel void swizzle(global const float4 *a, global float *c) { c[get_global_id(0)] = length(a[get_global_id(0)].zyx); }
    kernel void channels(global const float *a, global float *c) { int i = get_global_id(0); c[i] = a[3 * i] + a[3 * i + 1] + a[3 * i + 2]; }`;
  const launch = (kernel, global = 16_384, local = 32) => ({ kernel, global: [global], local: [local] });
  const kernels = ["fields", "either", "uneven", "literal", "again", "sound", "swizzle", "channels"];
  const setup = {
    buffers: floatBuffers("ac", 65_536),
    launches: [...kernels.map((kernel) => launch(kernel)), launch("sound", 16_384, 8), launch("sound", 32)],
  };
  const { launches } = await agent.call("profile", documentWith(source, setup), { repeats: 0 });
  expect(launches.map(({ advice }) => advice.map(({ kind, line }) => `${kind} ${line ?? ""}`.trim()))).toEqual([
    ["stride 2"],
    ["divergence 4"],
    ["divergence 7"],
    ["double 10"],
    ["reuse 12"],
    [],
    [],
    ["stride 16"],
    ["smallGroups"],
    agent.pocl.computeUnits > 1 ? ["fewGroups"] : [],
  ]);
  expect(launches[0].advice[0].cure).toMatch(/^Keep each field/);
  expect(launches[6].lines[0].accesses.slice(1)).toMatchObject([{ sectorsPerRequest: 16, leastSectors: 12 }]);
  expect(launches[7].advice[0].cure).toContain("as one vector");
  expect(launches[0].lines[0].accesses[1].example.offsets.slice(0, 3)).toEqual([0, 16, 32]);
});

it("takes the example through its versions on the command line, with the peaks that were kept", async () => {
  const { sandbox } = agent;
  sandbox.write({ "k.cl": "kernel void k(global float *x) {\n  x[get_global_id(0)] *= 2;\n}" });
  const { json } = await sandbox.clplay([
    "profile",
    "k.cl",
    "--json",
    "-d",
    "all",
    "--arg",
    "x=1,2",
    "--save",
    "x=x.csv",
  ]);
  expect(readFileSync(sandbox.path("x.csv"), "utf8")).toMatch(/2\s+4/);
  expect(json.results).toMatchObject([
    { launches: [{ kernel: "k", lines: [{ file: "k.cl", line: 2, executions: 2, flops: 2 }] }] },
  ]);
  const folder = join(sandbox.env.CLPLAY_HOME, "cache");
  const [path, ...others] = readdirSync(folder).map((name) => join(folder, name));
  const kept = JSON.parse(readFileSync(path, "utf8"));
  expect([kept, others]).toEqual([expect.objectContaining(json.results[0].peaks), []]);
  writeFileSync(path, JSON.stringify({ ...kept, gigabytesPerSecond: 12_300, launchMs: 10_000 }));

  const example = join(repository, "examples/transpose.clplay.json");
  for (const [flag, reason] of Object.entries({
    "--binary=k.bin": "source",
    "--check": "run",
    "--no-watch": "watching",
  }))
    expect(await sandbox.clplay(["profile", example, flag])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(new RegExp(`A profile .*${reason}`)),
    });
  const { stdout, status } = await sandbox.clplay(["profile", example, "--repeats", "0"]);
  const [direct, tiled, padded] = stdout.split("\n\n").map((part) => /transpose\.cl:\d+: (.*)/.exec(part)?.[1]);
  expect(direct).toContain("`out[x * n + y]` is written with 32 sectors a request where 4 would do");
  expect(tiled).toContain("`tile[x][y + row]` has a 32-way bank conflict");
  expect([padded, status]).toEqual([undefined, 0]);
  for (const words of ["12,300 GB/s", "Too small to tell", "-D N=", "Counts are exact", "predict a GPU"])
    expect(stdout).toContain(words);
});
