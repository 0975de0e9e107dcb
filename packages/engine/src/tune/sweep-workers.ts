import { availableParallelism } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { badInput, type Device, limits } from "@clplay/protocol";
import type { Target } from "../drivers/catalog.ts";
import type { WorkerPool } from "../pool/pool.ts";

/** Each has a context of its own, and beyond these they mostly wait for each other inside the driver. */
const MOST_WORKERS = 6;

/** A GPU's context can take seconds to make, and holds up the other workers' calls. Only a long sweep repays that. */
const GPU_PATIENCE_MS = 3000;

export interface Helper {
  pool: WorkerPool;
  /** Whether its context and its compiler have started. */
  ready: Promise<boolean>;
}

export function refuseSimulator({ type, name }: Device): void {
  if (type === "simulator") throw badInput(`${name} is a simulator, whose times say nothing about a real device.`);
}

/** Each worker of a sweep is alone in a pool, so no other job can take it between a program's build and its runs. */
export function ownPool({ pool: shared }: Target, leaving: number, signal: AbortSignal) {
  signal.throwIfAborted();
  const split = shared.split(leaving);
  signal.addEventListener("abort", () => shared.rejoin(split.pool));
  return split;
}

/** Starts the workers that join the first, until the signal sends them back. */
export function startHelpers(target: Target, programs: number, signal: AbortSignal): Helper[] {
  const options = { doing: "warming up", role: "run", timeoutSeconds: limits.buildSeconds, signal } as const;
  return Array.from({ length: Math.min(availableParallelism(), MOST_WORKERS, programs) - 1 }, () => {
    const { pool, isWarm } = ownPool(target, 1, signal);
    if (isWarm) return { pool, ready: Promise.resolve(true) };
    const warmedUp = delay(target.device.type === "gpu" ? GPU_PATIENCE_MS : 0, undefined, { signal }).then(() =>
      pool.run("warmUp", target.device, options),
    );
    return {
      pool,
      ready: warmedUp.then(
        () => true,
        () => false,
      ),
    };
  });
}
