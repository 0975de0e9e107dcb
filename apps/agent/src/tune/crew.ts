import { availableParallelism } from "node:os";
import { limits } from "@clplay/protocol";
import type { Target } from "../drivers/catalog.ts";
import { WorkerPool } from "../workers/pool.ts";

/** Each has a context of its own, and beyond these they mostly wait for each other inside the driver. */
const MOST_WORKERS = 6;

export interface Helper {
  pool: WorkerPool;
  /** Whether its context and its compiler have started. */
  ready: Promise<boolean>;
}

/**
 * Starts the workers that join the driver's own for one sweep, until the signal ends them. Each is alone in a pool, so
 * no other job can take it between a program's build and its runs.
 */
export function startHelpers({ device, pool: { driver } }: Target, programs: number, signal: AbortSignal): Helper[] {
  const options = { doing: "warming up", role: "run", timeoutSeconds: limits.buildSeconds, signal } as const;
  return Array.from({ length: Math.min(availableParallelism(), MOST_WORKERS, programs) - 1 }, () => {
    const pool = new WorkerPool(driver);
    signal.addEventListener("abort", () => pool.close());
    const ready = pool.run("warmUp", device, options).then(
      () => true,
      () => false,
    );
    return { pool, ready };
  });
}
