import type { Look } from "@clplay/experiment/fit";
import { notWatched, type Sighting, sampleOf } from "@clplay/experiment/verdict";
import { removeFolder } from "@clplay/jobs/scratch";
import type { Watch } from "@clplay/jobs/watch";
import type { CallOptions, EventsOf } from "@clplay/protocol";
import { type Check, type Coverage, isErrorOf, limits } from "@clplay/protocol";
import {
  boundsProbes,
  checkProbes,
  findingsOf,
  raceProbes,
  reachOf,
  type WatchedProgram,
  watchChecks,
} from "@clplay/source/watch";
import type { Profiler } from "@clplay/source/watch/profile";
import { FLAGS, faultsIn, HEADER } from "@clplay/source/watch/record";
import type { Engine } from "../../engine.ts";
import { type Launchable, planJobOf } from "../launchable.ts";
import { coverageOf } from "./coverage.ts";
import { type RewrittenProgram, rewrittenProgram, whyNotRewritten } from "./rewritten.ts";

export interface WatchOptions extends CallOptions<Pick<EventsOf<"run">, "findings" | "progress">> {
  /** With every probe, and not for bounds alone. */
  check?: boolean;
  /** For races as well as bounds. */
  races?: boolean;
  /** Where to leave the outputs, if they are wanted. */
  folder?: string;
  timeoutSeconds?: number;
  /** Lines to put before the rewritten program. */
  prelude?: string;
  /** Whether guesses will be changed if the kernels change nothing. */
  isFitting?: boolean;
  /** Adds a profile's probes to those for bounds, and gives them the time to see all work-groups. */
  profilerFor?(program: WatchedProgram): Profiler;
}

/** What the rewritten kernels reported, in the user's terms. */
export interface Watched {
  sighting: Sighting;
  watch: Watch;
  look: Look;
  coverage?: Coverage;
  /** Whether its output can depend on which work-item comes first to an atomic. */
  dependsOnOrder: boolean;
  /** Whether it has fences or locks. */
  synchronises: boolean;
  /** What the notes mean, where a profile was asked for. */
  profiled?: { profiler: Profiler } & Pick<RewrittenProgram, "map" | "toUserPlace">;
}

/** Where the rewritten kernels could not be made or run. */
export interface Unwatched {
  checks: Check[];
  /** Whether another try would end the same way. A tool may be installed, and a time-out may not come again. */
  isLasting: boolean;
}

/** Kernel time. A run repeats its kernels for about as long. */
const RUN_BUDGET_MS = 250;
const RACES_BUDGET_MS = 1000;
const CHECK_BUDGET_MS = 10_000;
/** A watched kernel bounds its own time, so this is for a build or a driver that hangs. */
const RUN_PATIENCE_SECONDS = 20;

function scopeOf({ check, races }: WatchOptions) {
  if (check) return { lookedFor: watchChecks, probes: checkProbes, mostMs: CHECK_BUDGET_MS };
  return races
    ? { lookedFor: ["bounds", "races"] as const, probes: raceProbes, mostMs: RACES_BUDGET_MS }
    : { lookedFor: ["bounds"] as const, probes: boundsProbes, mostMs: RUN_BUDGET_MS };
}

const hasUnguarded = ({ record }: Watch) => ((record[HEADER.flags] ?? 0) & FLAGS.lostPointer) !== 0;

async function watchRewritten(engine: Engine, built: Launchable, options: WatchOptions): Promise<Watched> {
  const { check, profilerFor, folder, signal, on, timeoutSeconds = limits.runSeconds } = options;
  const { program, target } = built;
  // A watched kernel does its process no harm, so one of the editor's workers can have it while the run's own builds.
  const role = !check && built.result.cached && target.pool.hasIdleBuilder ? "build" : "run";
  const common = { program: program.job.key, signal };
  const building = {
    ...common,
    doing: `building ${program.file}`,
    role: "run",
    timeoutSeconds,
    loadsCpu: true,
  } as const;
  // The run meets any fault again, and reports it.
  const plainBuild = role === "build" && target.pool.run("build", program.job, building).catch(() => {});
  const { lookedFor, probes, mostMs } = scopeOf(options);
  let profiler: Profiler | undefined;
  function probesFor(watchedProgram: WatchedProgram) {
    profiler = profilerFor?.(watchedProgram);
    return [...probes(watchedProgram), ...(profiler?.probes ?? [])];
  }
  const rewritten = await rewrittenProgram(engine, built, probesFor, options);
  const { layout, watched, map, toUserPlace } = rewritten;
  const budgetMs = Math.min(mostMs, timeoutSeconds * 250);
  const job = {
    ...planJobOf(built),
    watched,
    layout,
    budgetMs,
    ...(profiler && { budgetMs: timeoutSeconds * 500, referenceMs: budgetMs, notesWords: profiler.notesWords }),
    looksForChange: options.isFitting,
    folder,
  };
  const jobOptions = {
    doing: `watching ${program.file}`,
    ...common,
    role,
    isLast: (watched?: Watch) => (watched ? hasUnguarded(watched) : role === "build"),
    timeoutSeconds: check || profiler ? timeoutSeconds : Math.min(timeoutSeconds, RUN_PATIENCE_SECONDS),
  } as const;
  on?.progress?.({ phase: check ? "Checking" : profiler ? "Profiling" : "Watching", done: 0, total: 1 });
  const watch = await engine.scheduler
    .turnsOn(target.device)
    .timed(() => target.pool.run("watch", job, jobOptions), signal);

  await plainBuild;

  const faults = faultsIn(watch.record, layout.sites);
  const findings = findingsOf(rewritten.program, faults, watch.launches, (node) => toUserPlace(map.placeOf(node)));
  const { launches, steps, record } = watch;
  const sighting = {
    on: target.device.name,
    lookedFor,
    skipped: rewritten.program.skipped,
    findings,
    launches,
    steps,
    flags: record[HEADER.flags] ?? 0,
  };
  const { dependsOnOrder, synchronises } = rewritten.program;
  const strays = faults.flatMap((fault) => {
    const { check: name, node, overrun } = rewritten.program.sites[fault.site] ?? {};
    if (name !== "bounds" || !node) return [];
    return [{ launch: fault.launch, at: node.start, place: toUserPlace(map.placeOf(node)), overrun: overrun?.(fault) }];
  });
  const isSample = sampleOf(sighting) !== undefined;
  const isSeen = launches.every(({ watchedGroups }) => watchedGroups > 0);
  const reach = isSeen ? reachOf(rewritten.program, record) : undefined;
  const look = {
    setup: watch.setup,
    strays,
    reach,
    isIdle: watch.isIdle,
    isPartial: isSample || (sighting.flags & FLAGS.cutShort) !== 0,
  };
  const coverage = reach && coverageOf(reach, map, toUserPlace, isSample);
  const profiled = profiler && { profiler, map, toUserPlace };
  return { sighting, watch, look, coverage, dependsOnOrder, synchronises, profiled };
}

/** Runs a plan with kernels that report on themselves. Whatever goes wrong with that is a reason, and no fault of the user's. */
export async function watch(engine: Engine, built: Launchable, options: WatchOptions): Promise<Watched | Unwatched> {
  try {
    return await watchRewritten(engine, built, options);
  } catch (error) {
    if (isErrorOf(error, "cancelled")) throw error;
    // Outputs that did not fit must not keep the program's own from fitting.
    if (options.folder) removeFolder(options.folder);
    return {
      checks: notWatched(scopeOf(options).lookedFor, whyNotRewritten(error)),
      isLasting: !isErrorOf(error, "notFound", "failed"),
    };
  }
}
