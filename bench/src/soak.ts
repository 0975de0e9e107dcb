// Eight clients use one agent, on loopback, while its workers and compilers are killed and sockets dropped at random.
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { randomWord } from "@clplay/experiment/data";
import { decodeFrame, encodeFrame, errorCodes, type Message } from "@clplay/protocol";
import { WebSocket } from "ws";
import { childrenOf, isAlive, pssOf, totalPss } from "./processes.ts";
import { KINDS, kindOf, requestFor } from "./soak-requests.ts";
import { POCL, Stage } from "./stage.ts";
import { median } from "./timing.ts";

const CLIENTS = 8;
const REQUESTS = Number(process.argv[2] ?? 2000);
const DEADLINE_MS = Math.max(20 * 60_000, REQUESTS * 600);
const ANSWER_MS = 150_000;
/** Surplus workers leave within this time. */
const SETTLING_MS = 20_000;
const KEPT_RUNS = 100;
/** Three in each pool: PoCL's, and Oclgrind's for plain runs, for checks and for traces. */
const MOST_IDLE_WORKERS = 12;

let draws = 0;
const chance = (probability: number) => randomWord(1, draws++) / 2 ** 32 < probability;

const stage = new Stage(POCL);
const agent = await stage.serve();
const { devices } = await agent.client.call("devices", {});
const descriptors = () => readdirSync(`/proc/${agent.pid}/fd`).length;
const descriptorsAtFirst = descriptors();
const faults: string[] = [];
const counts: Record<string, number> = {};
const count = (what: string) => Object.assign(counts, { [what]: (counts[what] ?? 0) + 1 });
const memory: { sent: number; agent: number; all: number }[] = [];
const everyChild = new Set<number>();
let sent = 0;

function judge(id: number, { result, error }: Message, streamed: string): void {
  const { name, isRight, failsByError } = kindOf(id);
  const text = JSON.stringify(error ?? result) + streamed;
  if (text.match(/own\d+/g)?.some((own) => own !== `own${id}`))
    faults.push(`${id}: it holds a part of another request's answer`);
  else if (error?.code === errorCodes.stale) count("stale");
  else if (error?.code === errorCodes.cancelled) count("cancelled");
  else if (!error && isRight(result as never, id)) count(`right ${name}`);
  else if ((!error || failsByError) && text.includes("crashed (SIGKILL)")) count("lost with a killed process");
  else faults.push(`${id}, one of the ${name}: ${text.slice(0, 1000)}`);
}

let kills = 0;
function killOne(): void {
  const children = childrenOf(agent.pid).filter(isAlive);
  const victim = children[randomWord(2, draws++) % children.length];
  try {
    if (victim && process.kill(victim, "SIGKILL")) kills++;
  } catch {
    // It ended by itself first.
  }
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
      // By the request and not by the clock, so that long ones can end on a slow machine too.
      if (chance(0.03)) killOne();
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
            socket.send(encodeFrame(requestFor(id, devices, randomWord(3, id))));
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

const sampling = setInterval(() => {
  for (const pid of childrenOf(agent.pid)) everyChild.add(pid);
  memory.push({ sent, agent: pssOf(agent.pid), all: totalPss(agent.pid) });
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
clearInterval(sampling);
const seconds = Math.round((performance.now() - startedAt) / 1000);

// The agent's end would hide what it holds on to while it lives.
await delay(SETTLING_MS);
const children = childrenOf(agent.pid);
for (const pid of children) everyChild.add(pid);
const temporary = stage.env.TMPDIR ?? "";
const folders = readdirSync(temporary).flatMap((name) => readdirSync(join(temporary, name)));
const held = {
  "folders of runs": [folders.filter((name) => name.startsWith("run-")).length, KEPT_RUNS],
  "other folders": [folders.filter((name) => !name.startsWith("run-")).length, children.length],
  descriptors: [descriptors() - 3 * children.length, descriptorsAtFirst],
  processes: [children.length, MOST_IDLE_WORKERS],
} as const;
for (const [what, [now, most]] of Object.entries(held))
  if (now > most) faults.push(`At rest the agent holds ${now} ${what}, where ${most} would do.`);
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
  ...KINDS.filter(({ name }) => !counts[`right ${name}`]).map(({ name }) => `None of the ${name} was right.`),
  ...[...everyChild].filter(isAlive).map((pid) => `Process ${pid} is left.`),
  ...readdirSync(temporary).map((name) => `${name} is left in the temporary folder.`),
);

console.log(`${REQUESTS} requests from ${CLIENTS} clients in ${seconds} s, with ${kills} processes killed`);
for (const [what, times] of Object.entries(counts).sort()) console.log(`  ${times} ${what}`);
console.log(
  `Median PSS in each quarter, MiB: the agent ${levels("agent").join(", ")}; with its workers ${levels("all").join(", ")}`,
);
console.log(
  faults.length > 0
    ? `FAILED\n${faults.slice(0, 20).join("\n")}`
    : "Every request ended once and rightly, and no process or file is left.",
);
process.exit(faults.length > 0 ? 1 : 0);
