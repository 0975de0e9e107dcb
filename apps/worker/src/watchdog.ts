// A thread of the worker. It keeps running while the main thread is blocked inside a driver.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { workerData } from "node:worker_threads";
import { OUT_OF_MEMORY_FILE } from "@clplay/jobs/messages";
import { removeFolder } from "@clplay/jobs/scratch";
import { settings } from "./settings.ts";

const POLL_MS = 100;

/** The resident size, in MiB, at which the job is stopped; 0 between jobs. */
const memoryLimit: Int32Array = workerData;

/** On Windows the system itself ends a parent's children. Elsewhere the group takes a driver's linker along. */
const die = () => process.kill(process.platform === "win32" ? process.pid : -process.pid, "SIGKILL");

for (;;) {
  const limit = Atomics.load(memoryLimit, 0);
  try {
    if (process.ppid !== settings.agentPid) {
      removeFolder(settings.agentScratch);
      die();
    }
    if (limit > 0 && process.memoryUsage.rss() > limit * 2 ** 20) {
      writeFileSync(join(settings.scratch, OUT_OF_MEMORY_FILE), "");
      die();
    }
  } catch {
    die();
  }
  Atomics.wait(memoryLimit, 0, limit, POLL_MS);
}
