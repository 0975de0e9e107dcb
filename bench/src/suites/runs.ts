import { setTimeout as delay } from "node:timers/promises";
import { chunksOf } from "@clplay/experiment/data";
import { type ClDocument, documentOf } from "@clplay/protocol";
import { smallKernel } from "../inputs.ts";
import { peakPss, totalPss } from "../processes.ts";
import { report } from "../report.ts";
import { CLPLAY, type Stage } from "../stage.ts";
import { inTurns, timed } from "../timing.ts";

const through = "socket";
const MiB = 2 ** 20;

export const twoBuffers = (source: string, count: number, type = "float"): ClDocument => ({
  ...documentOf("k.cl", source),
  buffers: { in: { type, count, init: { kind: "ramp" } }, out: { type, count } },
  launches: [{ kernel: "k", global: [count], args: [{ buffer: "in" }, { buffer: "out" }] }],
});

async function runner(stage: Stage) {
  const agent = await stage.agent();
  async function run(document: ClDocument, repeats?: number) {
    const result = await agent.client.call("run", { device: agent.device, document, repeats });
    if (!result.ok) throw new Error(JSON.stringify(result.diagnostics));
    return { ...result, runId: result.runId ?? "" };
  }
  return { ...agent, run };
}

export async function runs(stage: Stage): Promise<void> {
  const { run, client } = await runner(stage);
  const bare = stage.bare();
  const source = smallKernel();
  for (const [size, count, rounds] of [
    ["1,024", 1024, 101],
    ["16 million", 2 ** 24, 5],
  ] as const) {
    const measures = [
      () => timed(() => run(twoBuffers(source, count), 10)),
      () => bare("run", { source, count, repeats: 10 }),
    ] as const;
    await inTurns(1, ...measures);
    const [ours, theirs] = await inTurns(rounds, ...measures);
    report({
      what: `Run again, ${size} elements, 10 repeats`,
      through,
      ours,
      baseline: ["bare calls", theirs],
      target: count === 1024 ? { more: 5 } : undefined,
    });
  }
  const place = { runId: (await run(twoBuffers(source, 2 ** 24), 0)).runId, buffer: "out" };
  const [rows, plot] = await inTurns(
    9,
    () => timed(() => client.call("read", { ...place, first: Math.floor(Math.random() * 1e7), count: 384 })),
    () => timed(() => client.call("envelope", { ...place, first: 0, count: 2 ** 24, buckets: 1500 })),
  );
  report({ what: "Read a screenful of 16 million elements", through, ours: rows });
  report({ what: "Plot all 16 million", through, ours: plot });
}

export async function memory(stage: Stage): Promise<void> {
  const inPlace = (count: number): ClDocument => ({
    ...documentOf("k.cl", "kernel void k(global float *x) { x[get_global_id(0)] *= 2; }"),
    buffers: { x: { type: "float", count, init: { kind: "ramp" } } },
    launches: [{ kernel: "k", global: [count], args: [{ buffer: "x" }] }],
  });
  const count = 64 * MiB;
  const row = {
    what: "Peak memory above idle, to run and save 256 MiB",
    unit: "MiB",
    baseline: ["the buffer", 256] as [string, number],
    target: { times: 4 },
  };
  const { run, client, pid } = await runner(stage);
  await run(inPlace(1024));
  await delay(500);
  const idle = totalPss(pid);
  const runAndRead = async () => {
    const { runId } = await run(inPlace(count));
    for (const chunk of chunksOf(4, count)) await client.call("read", { runId, buffer: "x", ...chunk });
  };
  report({ ...row, through, ours: (await peakPss(pid, runAndRead())) - idle });
  stage.stopAll();

  const peakOf = (length: number) => {
    const command = stage.start([
      ...CLPLAY,
      "run",
      stage.write("big.json", inPlace(length)),
      "-d",
      stage.platform,
      "--save",
      "x=big.npy",
    ]);
    return peakPss(command.pid, command.done);
  };
  const small = await peakOf(1024);
  report({ ...row, through: "command line", ours: (await peakOf(count)) - small });
}

/** Shows that the time which clplay reports is the device's own. The target is for a GPU, whose times are steady. */
export async function copy(stage: Stage): Promise<void> {
  const { run, client, device } = await runner(stage);
  const isGpu = (await client.call("devices", {})).devices.some(({ id, type }) => id === device && type === "gpu");
  const bare = stage.bare();
  const source =
    "kernel void k(global const float4 *in, global float4 *out) { out[get_global_id(0)] = in[get_global_id(0)]; }";
  const bytes = 1024 * MiB;
  const [ours, theirs] = await inTurns(
    isGpu ? 3 : 1,
    async () => (await run(twoBuffers(source, bytes / 16, "float4"))).launches[0]?.medianMs ?? 0,
    () => bare("copy", { source, bytes }),
  );
  report({
    what: "Time reported for a 1 GiB copy",
    through,
    ours,
    baseline: ["bare loop", theirs],
    target: isGpu ? { times: 1.03 } : undefined,
  });
}
