import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { Fitting, Guesses, MOST_FITTING_RUNS } from "@clplay/experiment/fit";
import { dataFilesOf, leavesOpen, setupOf } from "@clplay/experiment/plan";
import { statOf } from "@clplay/jobs/disk";
import { type Diagnostic, limits, type Setup } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { LRUCache } from "lru-cache";
import { sha256 } from "../../build/prepared-program.ts";
import type { Engine } from "../../engine.ts";
import { type Launchable, withDocument } from "../launchable.ts";
import { type Unwatched, type Watched, type WatchOptions, watch } from "./watch.ts";

export interface Fit {
  /** With its guesses as they were in the watched run that is the `outcome`. */
  built: Launchable;
  outcome: Watched | Unwatched;
  diagnostics: Diagnostic[];
  proviso?: string;
}

/** A fit that has changed nothing has no setup. */
const fitted = new LRUCache<string, { setup?: Setup; diagnostics: Diagnostic[] }>({ max: 64 });

/** The same program on the same inputs has the same key. */
export function keyOf(built: Launchable): string {
  const { buffers = {}, launches, steps, files } = built.project.document;
  const data = dataFilesOf(buffers, launches).map((name) => {
    const file = entryOf(files, name);
    const stat = typeof file === "object" && file.path !== undefined ? statOf(file.path) : undefined;
    return [file, stat?.size, stat?.mtimeMs];
  });
  return sha256(JSON.stringify([built.program.job.key, buffers, launches, steps, data, built.isCompared]));
}

export const guessesOf = ({ project, kernels, usages, program, isCompared }: Launchable) =>
  new Guesses({ given: setupOf(project.document), kernels, usages, device: program.device, isCompared });

/** For what must run no kernel: with the fit that a run of the same has found, if there was one. */
export function lastFit(built: Launchable): Omit<Fit, "outcome"> | undefined {
  const known = fitted.get(keyOf(built));
  return known && { built: withDocument(built, known.setup ?? {}), diagnostics: known.diagnostics };
}

export const isOpen = ({ project, kernels }: Launchable) => leavesOpen(setupOf(project.document), kernels);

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
  const { best, diagnostics, proviso } = fitting;
  const setup = best.changes.length > 0 ? best.look.setup : undefined;
  fitted.set(keyOf(built), { setup, diagnostics });
  return { built: withDocument(built, setup ?? {}), outcome: best.look.watched, diagnostics, proviso };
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
): Promise<Omit<Fit, "outcome"> & Partial<Fit>> {
  const mayFit = isWanted && isOpen(built) && built.target.device.type !== "simulator";
  return mayFit ? fit(engine, built, { signal, timeoutSeconds }) : { built, diagnostics: [] };
}
