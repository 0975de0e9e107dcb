import { limits, type Setup } from "@clplay/protocol";
import { builtOrThrow } from "../build/built.ts";
import type { Engine } from "../engine.ts";
import { buildToLaunch, type Launchable, type LaunchOptions, planJobOf, type RunOrder } from "./launchable.ts";
import { lastFit } from "./watch/fit.ts";

/** The buffers and launches that a run would use. Nothing runs, so any warm worker can answer. */
export const completedSetup = (launchable: Launchable, signal?: AbortSignal): Promise<Setup> =>
  launchable.target.pool.run("plan", planJobOf(launchable), {
    doing: `planning a run of ${launchable.program.file}`,
    role: launchable.role,
    timeoutSeconds: limits.buildSeconds,
    signal,
  });

export async function plan(engine: Engine, order: RunOrder, options: LaunchOptions): Promise<Setup> {
  const built = builtOrThrow(await buildToLaunch(engine, order, { ...options, onlyPlans: true }));
  return completedSetup(lastFit(built)?.built ?? built, options.signal);
}
