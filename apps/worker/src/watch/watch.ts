import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { type PlannedLaunch, sequencesOf, totalBytes } from "@clplay/experiment/plan";
import type { Watch, WatchJob } from "@clplay/jobs/watch";
import { FLAGS } from "@clplay/source/watch/record";
import type { JobContext } from "../context.ts";
import type { LoadedPlan } from "../run/loaded-plan.ts";
import { withLoadedPlan } from "../run/timing.ts";
import { RewrittenKernels } from "./rewritten.ts";
import { Watcher } from "./watcher.ts";

const LEAST_PATIENCE_MS = 2500;

/** Watches launches from the plan's inputs, and returns how many steps it has watched whole. */
function watchSteps(
  watcher: Watcher,
  loaded: LoadedPlan,
  launches: PlannedLaunch[],
  firstIndex: number,
  budgetMs: number,
): number {
  let leftMs = budgetMs;
  // Between short steps, more time goes by than in them.
  const deadline = performance.now() + Math.max(LEAST_PATIENCE_MS, budgetMs);
  loaded.upload();
  for (let step = 0; step < loaded.plan.steps; step++) {
    const leftBefore = leftMs;
    let isWhole = true;
    for (const [at, launch] of launches.entries()) {
      if (!isWhole) {
        if (step > 0 || watcher.kernels.hasFlag(FLAGS.wild | FLAGS.gaveUp)) break;
        // A sample leaves most of its output unwritten, so the user's own kernels make this launch's input.
        loaded.upload();
        loaded.step(launches.slice(0, at), 0);
      }
      const watched = watcher.watch(
        launch,
        firstIndex + at,
        step,
        Math.max(0, leftMs) / (step === 0 ? launches.length - at : 1),
      );
      leftMs -= watched.ms;
      isWhole &&= watched.isWhole;
    }
    if (!isWhole) return step;
    if (leftMs < leftBefore - leftMs || (step > 0 && performance.now() > deadline)) return step + 1;
  }
  return loaded.plan.steps;
}

function saveOutputs(loaded: LoadedPlan, folder: string): Watch["outputs"] {
  return loaded.plan.buffers
    .filter(({ writable }) => writable)
    .map((buffer, at) => {
      const path = join(folder, `watched-${at}`);
      loaded.memoryOf(buffer).download(({ bytes }) => appendFileSync(path, bytes));
      return [buffer.name, path];
    });
}

/** Comparing more would slow every large run down. */
const MOST_COMPARED_BYTES = 8 * 2 ** 20;

const hasNewValues = (loaded: LoadedPlan) =>
  loaded.plan.buffers.some((buffer) => {
    if (!buffer.writable) return false;
    const memory = loaded.memoryOf(buffer);
    const changes = memory.changeFinder();
    memory.download((elements, first) => changes.add(elements, first));
    return changes.change === "values";
  });

export function watch(job: WatchJob, context: JobContext): Watch {
  return withLoadedPlan(job, context, (loaded, setup) => {
    const { plan } = loaded;
    const kernels = new RewrittenKernels(job, loaded);
    const watcher = new Watcher(kernels);
    context.allowMemory(kernels.shadowBytes);
    try {
      const { referenceMs, notesWords = 0 } = job;
      if (notesWords > 0) kernels.notes.cleared(4 * notesWords);
      const budgetMs = job.budgetMs / (referenceMs ? 1 : 1 + plan.references.size);
      const steps = watchSteps(watcher, loaded, plan.launches, 0, budgetMs);
      const outputs = job.folder && steps === plan.steps ? saveOutputs(loaded, job.folder) : undefined;
      const written = totalBytes(plan.buffers.filter(({ writable }) => writable));
      const mayChange = job.looksForChange === true && written > 0 && written <= MOST_COMPARED_BYTES;
      const isIdle = mayChange && steps === plan.steps && !hasNewValues(loaded);
      let index = plan.launches.length;
      for (const launches of plan.references.values()) {
        watchSteps(watcher, loaded, launches, index, referenceMs ?? budgetMs);
        index += launches.length;
      }
      const all = sequencesOf(plan).flat();
      const launches = all.map(
        ({ kernel }, at) =>
          watcher.launches[at] ?? { kernel, local: [], groups: [], watchedGroups: 0, watchedInAll: 0 },
      );
      return {
        setup,
        record: kernels.readRecord(),
        notes: kernels.notes.read(notesWords),
        launches,
        steps: { watched: steps, all: plan.steps },
        bytes: totalBytes(plan.buffers),
        outputs,
        isIdle,
      };
    } finally {
      kernels.release();
    }
  });
}
