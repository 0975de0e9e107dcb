import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { Fitting, Guesses, MOST_FITTING_RUNS } from "@clplay/experiment/fit";
import { leavesOpen, setupOf } from "@clplay/experiment/plan";
import { type Diagnostic, limits, type Setup } from "@clplay/protocol";
import { LRUCache } from "lru-cache";
import { sha256 } from "../../build/prepared-program.ts";
import type { Engine } from "../../engine.ts";
import { type Launchable, planJobOf, withDocument } from "../launchable.ts";
import { type Unwatched, type Watched, type WatchOptions, watch } from "./watch.ts";

export interface Fit {
  /** With its guesses as they were in the watched run that is the `outcome`. */
  built: Launchable;
  outcome: Watched | Unwatched;
  diagnostics: Diagnostic[];
}

const fitted = new LRUCache<string, Setup>({ max: 64 });

/** The same program on the same inputs has the same key. */
export function keyOf(built: Launchable): string {
  const { program, setup, steps, files } = planJobOf(built);
  return sha256(JSON.stringify([program.key, setup, steps, files]));
}

export const guessesOf = ({ project, kernels, usages, program }: Launchable) =>
  new Guesses({ given: setupOf(project.document), kernels, usages, device: program.device });

/** For what must run no kernel: with the fit that a run of the same has found, if there was one. */
export const asLastFitted = (built: Launchable): Launchable => withDocument(built, fitted.get(keyOf(built)) ?? {});

const isOpen = ({ project, kernels }: Launchable) => leavesOpen(setupOf(project.document), kernels);

/** Watches a run, and again with other guesses for as long as that may help. Half of the run's time is left to the run. */
export async function fit(engine: Engine, built: Launchable, options: WatchOptions): Promise<Fit> {
  const deadline = performance.now() + 500 * (options.timeoutSeconds ?? limits.runSeconds);
  const isFitting = isOpen(built);
  const first = await watch(engine, built, { ...options, isFitting });
  if (!("sighting" in first) || !isFitting) return { built, outcome: first, diagnostics: [] };

  async function again(setup: Setup) {
    const folder = options.folder && mkdtempSync(join(options.folder, "fit-"));
    const timeoutSeconds = Math.ceil((deadline - performance.now()) / 1000);
    if (timeoutSeconds <= 0) return undefined;
    const watched = await watch(engine, withDocument(built, setup), { ...options, folder, timeoutSeconds, isFitting });
    return "sighting" in watched ? { ...watched.look, watched } : undefined;
  }
  const fitting = new Fitting(guessesOf(built), { ...first.look, watched: first });
  for (let runs = 1; runs < MOST_FITTING_RUNS && (await fitting.step(again)); ) runs++;
  const { look, changes } = fitting.best;
  if (changes.length > 0) fitted.set(keyOf(built), look.setup);
  return {
    built: changes.length > 0 ? withDocument(built, look.setup) : built,
    outcome: look.watched,
    diagnostics: fitting.diagnostics,
  };
}

/** For several runs that must share one setup. The simulator watches by itself, and fits nothing. */
export async function fittedOnce(
  engine: Engine,
  built: Launchable,
  {
    signal,
    timeoutSeconds,
    watch: isWanted = true,
  }: Pick<WatchOptions, "signal" | "timeoutSeconds"> & { watch?: boolean },
): Promise<Omit<Fit, "outcome">> {
  const mayFit = isWanted && isOpen(built) && built.target.device.type !== "simulator";
  return mayFit ? fit(engine, built, { signal, timeoutSeconds }) : { built, diagnostics: [] };
}
