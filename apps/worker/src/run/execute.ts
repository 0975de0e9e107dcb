import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { randomWord, StatsCollector, sum, TIMED_BY_CLOCK, toValue } from "@clplay/experiment/data";
import { bytesOf, infoOf, type PlannedBuffer } from "@clplay/experiment/plan";
import type { Execution, ReferencesJob, Repeats, RunEvents, RunJob, StoredExpectation } from "@clplay/jobs/run";
import type { BufferResult, Value } from "@clplay/protocol";
import type { JobContext } from "../context.ts";
import { checkerFor, runReferences } from "./expected.ts";
import type { LoadedPlan } from "./loaded-plan.ts";
import { repeatTimed, withLoadedPlan } from "./timing.ts";

const MOST_FRAMES = 150;
const FRAMES_BYTES = 64 * 2 ** 20;
const PROGRESS_MS = 100;
const MOST_TIMED_STEPS = 10_000;

/** Of many steps, a sample from the whole run. An even stride could meet only one of two steps that alternate. */
const isTimed = (step: number, steps: number) =>
  steps === 1 || (step > 0 && randomWord(0, step) % (steps - 1) < MOST_TIMED_STEPS);

/** The run whose output, results and faults count. Returns the times of its steps: of several, those after the first. */
function runSteps(loaded: LoadedPlan, wantsFrames: boolean, { emit, showOutput }: JobContext<RunEvents>): number[][] {
  const { launches, steps, buffers } = loaded.plan;
  const drawn = wantsFrames && steps > 1 ? buffers.find(({ view }) => view) : undefined;
  const frameEvery = drawn ? Math.ceil(steps / Math.min(MOST_FRAMES, Math.floor(FRAMES_BYTES / bytesOf(drawn)))) : 0;
  const samples = [];
  let reportedAt = -Infinity;
  showOutput(true);
  for (let step = 0; step < steps; step++) {
    if (performance.now() - reportedAt > PROGRESS_MS) {
      emit("progress", { phase: "Running", done: step, total: steps });
      reportedAt = performance.now();
    }
    const times = loaded.step(launches, step);
    if (isTimed(step, steps)) samples.push(times);
    if (!drawn || !Number.isFinite(frameEvery) || step % frameEvery !== 0) continue;
    const bytes = new Uint8Array(bytesOf(drawn));
    loaded.memoryOf(drawn).download((elements, first) => bytes.set(elements.bytes, first * drawn.layout.size));
    emit("frame", { step, buffer: drawn.name, info: infoOf(drawn), bytes });
  }
  showOutput(false);
  return samples;
}

function collect(loaded: LoadedPlan, buffer: PlannedBuffer, job: RunJob, stored?: StoredExpectation) {
  const path = join(job.folder, `buffer-${loaded.plan.buffers.indexOf(buffer)}`);
  const stats = new StatsCollector();
  const checker = checkerFor(buffer, stored, job.keepsBuffers ? path : undefined);
  const values: Value[] = [];
  const memory = loaded.memoryOf(buffer);
  const changes = buffer.writable ? memory.changeFinder() : undefined;
  const isWanted = job.keepsBuffers || checker !== undefined || changes !== undefined;
  const downloadMs = !isWanted
    ? 0
    : memory.download((elements, first) => {
        changes?.add(elements, first);
        checker?.add?.(elements, first);
        if (!job.keepsBuffers) return;
        appendFileSync(path, elements.bytes);
        stats.add(elements);
        for (let at = 0; at < elements.length && values.length < job.values; at++)
          values.push(toValue(elements.get(at)));
      });
  const truncated = values.length < buffer.count * buffer.layout.slots.length || undefined;
  const changed = changes?.change ?? "nothing";
  const result: BufferResult = {
    ...infoOf(buffer),
    values,
    truncated,
    stats: stats.stats,
    changed,
    check: checker?.comparison(changed),
  };
  return { name: buffer.name, path, result, downloadMs, isGuarded: memory.isGuarded };
}

/** A long kernel is repeated less, so that timing never makes a run many times as long, or runs into its time-out. */
function repeatsFor(asked: number | undefined, firstMs: number, leftMs: number): Repeats {
  if (asked !== undefined) return { least: asked, most: asked, budgetMs: 0 };
  const least = firstMs > Math.min(5000, leftMs / 2) ? 0 : firstMs > Math.min(500, leftMs / 6) ? 1 : 3;
  return { least, most: least < 3 ? least : 10, budgetMs: Math.min(300, leftMs / 2) };
}

export const executeReferences = (job: ReferencesJob, context: JobContext) =>
  withLoadedPlan(job, context, (loaded) => {
    // The simulator's reports come with the output.
    context.showOutput(true);
    const { stored, strayWrites } = runReferences(loaded, job);
    return { expectations: Object.fromEntries(stored), strayWrites };
  });

export function execute(job: RunJob, context: JobContext<RunEvents>): Execution {
  const deadline = performance.now() + (job.timeoutSeconds ?? Infinity) * 1000;
  return withLoadedPlan(job, context, (loaded, setup) => {
    const { plan } = loaded;
    const references = runReferences(loaded, job);
    const uploadMs = loaded.upload();
    // Steps are their own repeats.
    const wantsRepeats = job.repeats !== 0 && plan.steps === 1;
    if (wantsRepeats) loaded.prepareRepeats();
    const stepTimes = runSteps(loaded, job.frames === true, context);
    const buffers = plan.buffers.map((buffer) => collect(loaded, buffer, job, references.stored.get(buffer.name)));
    const strayWrites = [...loaded.strayWrites(), ...references.strayWrites];
    // A kernel that writes outside its buffers may have damaged the process, so it is not run again.
    const isSound = strayWrites.length === 0;
    const firstMs = sum(stepTimes.flat());
    const repeats = repeatsFor(wantsRepeats && isSound ? job.repeats : 0, firstMs, deadline - performance.now());
    if (repeats.least * firstMs > PROGRESS_MS) context.emit("progress", { phase: "Timing", done: 0, total: 1 });
    const repeated = repeatTimed(loaded, repeats);
    const isRepeated = repeated.length > 0;
    const launches = plan.launches.map(({ kernel, global, local }) => ({ kernel, global, local }));
    const transfers = { uploadMs, downloadMs: sum(buffers.map(({ downloadMs }) => downloadMs)) };
    return {
      setup,
      launches,
      samples: isRepeated ? repeated : stepTimes,
      isRepeated,
      timedBy: loaded.timedBy,
      transfers,
      buffers,
      strayWrites,
      expectations: Object.fromEntries(references.stored),
      warnings: [...plan.warnings, ...(loaded.timedBy === "clock" ? [TIMED_BY_CLOCK] : [])],
    };
  });
}
