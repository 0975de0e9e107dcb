// Eight clients build and run on one agent, on loopback, while workers are killed and sockets dropped at random.
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { randomWord } from "@clplay/experiment/data";
import {
  type Device,
  decodeFrame,
  documentOf,
  encodeFrame,
  errorCodes,
  type Message,
  type RunResult,
} from "@clplay/protocol";
import { WebSocket } from "ws";
import { childrenOf, isAlive, pssOf, totalPss } from "./processes.ts";
import { POCL, Stage } from "./stage.ts";
import { median } from "./timing.ts";

const CLIENTS = 8;
const REQUESTS = Number(process.argv[2] ?? 2000);
const DEADLINE_MS = 20 * 60_000;
const ANSWER_MS = 150_000;

let draws = 0;
const chance = (probability: number) => randomWord(1, draws++) / 2 ** 32 < probability;

const stage = new Stage(POCL);
const agent = await stage.serve();
const { devices } = await agent.client.call("devices", {});
const faults: string[] = [];
const counts: Record<string, number> = {};
const count = (what: string) => Object.assign(counts, { [what]: (counts[what] ?? 0) + 1 });
const memory: { sent: number; agent: number; all: number }[] = [];
const everyChild = new Set<number>();
let sent = 0;

/** Each request has a kernel name, a warning, an output and a value of its own, so any mix-up shows. */
function judge(id: number, { result, error }: Message, streamed: string): void {
  if (error) {
    const kind =
      error.code === errorCodes.stale ? "stale" : error.code === errorCodes.cancelled ? "cancelled" : undefined;
    if (kind) count(kind);
    else faults.push(`${id}: ${error.message}`);
    return;
  }
  const run = result as RunResult;
  const text = JSON.stringify(result) + streamed;
  const isRight =
    (run.build ?? result).kernels[0]?.name === `own${id}` &&
    (!run.build || (run.buffers.out?.values[0] === id && run.output === `own${id}\n`));
  if (text.match(/own\d+/g)?.some((name) => name !== `own${id}`))
    faults.push(`${id}: it holds a part of another request's answer`);
  else if (run.ok && isRight) count(run.build ? "right runs" : "right builds");
  else if (!run.ok && text.includes("crashed (SIGKILL)")) count("lost with a killed worker");
  else faults.push(`${id}: ${text.slice(0, 400)}`);
}

function requestFor(id: number) {
  const device = devices.find(({ type }) => type === (id % 5 === 0 ? "cpu" : "simulator")) as Device;
  const source = `#warning own${id}\nkernel void own${id}(global int *out) { *out = ${id}; printf("own${id}\\n"); }`;
  const document = { ...documentOf("k.cl", source), launches: [{ kernel: `own${id}`, global: [1] }] };
  return { id, method: chance(0.3) ? "run" : "build", params: { device: device.id, document } };
}

/** One socket's life: a few requests at a time, until it is dropped or the work is done. */
async function connection(): Promise<void> {
  const socket = new WebSocket(agent.socket);
  const open = new Map<unknown, { streamed: string; end(): void }>();
  let isDropped = false;
  socket.on("message", (data) => {
    const message = decodeFrame(String(data));
    const id = message.method ? message.params?.request : message.id;
    const request = open.get(id);
    if (isDropped) return;
    if (!request) faults.push(`${id}: a message came after the answer, or to the wrong client`);
    else if (message.method) request.streamed += message.params?.text ?? "";
    else {
      open.delete(id);
      judge(Number(id), message, request.streamed);
      request.end();
    }
  });
  await once(socket, "open");
  while (sent < REQUESTS && !isDropped) {
    const ids = Array.from({ length: Math.min(chance(0.3) ? 3 : 1, REQUESTS - sent) }, () => ++sent);
    const answers = Promise.all(
      ids.map(
        (id) =>
          new Promise<void>((end) => {
            open.set(id, { streamed: "", end });
            socket.send(encodeFrame(requestFor(id)));
            if (chance(0.03)) socket.send(encodeFrame({ method: "cancel", params: { request: id } }));
          }),
      ),
    );
    const willDrop = chance(0.03);
    await Promise.race([answers, delay(willDrop ? 20 : ANSWER_MS, undefined, { ref: false })]);
    for (const id of open.keys()) {
      if (willDrop) count("dropped with their socket");
      else faults.push(`${id}: no answer`);
    }
    isDropped = willDrop || open.size > 0;
  }
  socket.terminate();
}

let kills = 0;
const chaos = setInterval(() => {
  const workers = childrenOf(agent.pid).filter(isAlive);
  for (const pid of workers) everyChild.add(pid);
  memory.push({ sent, agent: pssOf(agent.pid), all: totalPss(agent.pid) });
  const victim = workers[randomWord(2, draws++) % workers.length];
  try {
    if (victim && chance(0.5) && process.kill(victim, "SIGKILL")) kills++;
  } catch {
    // It ended by itself first.
  }
}, 1000);
setTimeout(() => {
  console.error("The soak did not end in time.");
  process.exit(1);
}, DEADLINE_MS).unref();

const startedAt = performance.now();
await Promise.all(
  Array.from({ length: CLIENTS }, async () => {
    while (sent < REQUESTS) await connection();
  }),
);
clearInterval(chaos);
for (const pid of childrenOf(agent.pid)) everyChild.add(pid);
agent.child.kill();
await once(agent.child, "exit");
await delay(1000);

const quarters = [0, 1, 2, 3].map((quarter) =>
  memory.filter((sample) => Math.min(3, Math.floor((sample.sent * 4) / REQUESTS)) === quarter),
);
const levels = (part: "agent" | "all") =>
  quarters.map((samples) => Math.round(median(samples.map((sample) => sample[part]))));
for (const part of ["agent", "all"] as const) {
  const [, second = 0, third = 0, last = 0] = levels(part);
  if (last > 1.15 * Math.max(second, third)) faults.push(`The memory of ${part} keeps growing.`);
}
const ended = Object.values(counts).reduce((sum, each) => sum + each, 0);
if (ended !== REQUESTS) faults.push(`${ended} of ${REQUESTS} requests ended as they should.`);
faults.push(
  ...[...everyChild].filter(isAlive).map((pid) => `Process ${pid} is left.`),
  ...readdirSync(stage.env.TMPDIR ?? "").map((name) => `${name} is left in the temporary folder.`),
);

console.log(
  `${REQUESTS} requests from ${CLIENTS} clients in ${Math.round((performance.now() - startedAt) / 1000)} s, with ${kills} workers killed`,
);
for (const [what, times] of Object.entries(counts)) console.log(`  ${times} ${what}`);
console.log(
  `Median PSS in each quarter, MiB: the agent ${levels("agent").join(", ")}; with its workers ${levels("all").join(", ")}`,
);
console.log(
  faults.length > 0
    ? `FAILED\n${faults.slice(0, 20).join("\n")}`
    : "Every request ended once and rightly, and no process or file is left.",
);
process.exit(faults.length > 0 ? 1 : 0);
