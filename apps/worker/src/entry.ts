// The only process that loads a driver. It never touches process.stdout: Node would make the pipe non-blocking, and a
// kernel's printf would lose text whenever the pipe was full.
import { writeSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { flushNativeOutput } from "@clplay/cl-core";
import { bundled } from "@clplay/jobs/bundled";
import { type JobMessage, marks, type WorkerMessage } from "@clplay/jobs/messages";
import { toWireError, type WireError } from "@clplay/protocol/errors";
import { limits } from "@clplay/protocol/limits";
import type { JobContext } from "./context.ts";
import { jobs } from "./jobs.ts";
import { heldPrograms } from "./programs.ts";
import { settings } from "./settings.ts";

const memoryLimit = new Int32Array(new SharedArrayBuffer(4));
// The thread also keeps the process alive after the channel has closed, until it has cleaned up.
new Worker(bundled("watchdog.js"), { workerData: memoryLimit, stdout: true, stderr: true });

const send = (message: WorkerMessage) => process.send?.(message, undefined, undefined, () => {});

function mark(kind: keyof typeof marks) {
  flushNativeOutput();
  for (const pipe of [1, 2]) writeSync(pipe, settings.markPrefix + marks[kind]);
}

const context: JobContext<Record<string, unknown>> = {
  emit: (name, event) => send({ type: "event", name, event }),
  showOutput: (shown) => mark(shown ? "show" : "hide"),
  allowMemory: (bytes) => Atomics.add(memoryLimit, 0, Math.ceil(bytes / 2 ** 20)),
};

let memoryBytes = process.memoryUsage.rss();

process.on("message", async ({ name, params }: JobMessage) => {
  send({ type: "started" });
  const job = jobs[name] as (params: unknown, context: JobContext) => unknown;
  context.allowMemory(memoryBytes + limits.workerMemoryBytes);
  let outcome: { result: unknown } | { error: WireError };
  try {
    outcome = { result: await job(params, context) };
  } catch (error) {
    outcome = { error: toWireError(error) };
  }
  Atomics.store(memoryLimit, 0, 0);
  mark("done");
  memoryBytes = process.memoryUsage.rss();
  send({ type: "done", ...outcome, programs: heldPrograms(), memoryBytes });
});

// Writing to an agent that was killed fails. The watchdog must be the one to end the process then.
process.on("uncaughtException", (error) => {
  if (process.ppid !== settings.agentPid) return;
  writeSync(2, String(error.stack));
  process.kill(process.pid, "SIGKILL");
});
