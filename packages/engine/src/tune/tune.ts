import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { product, summarize } from "@clplay/experiment/data";
import { describeConfiguration, leadersOf } from "@clplay/experiment/tuning";
import { removeFolder, scratchFolder } from "@clplay/jobs/scratch";
import {
  type CallOptions,
  ClplayError,
  type Diagnostic,
  type EventsOf,
  isErrorOf,
  limits,
  placeOf,
  type Tolerance,
  type TuneResult,
} from "@clplay/protocol";
import { targetFor } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";
import type { LaunchOptions, RunOrder } from "../run/launchable.ts";
import { prepareSweep } from "./prepare.ts";
import { runStart } from "./start.ts";
import { START_LOOK, Sweep } from "./sweep.ts";
import { ownPool, refuseSimulator, startHelpers } from "./sweep-workers.ts";
import { AS_IT_STANDS, TrialRunner } from "./trial-runner.ts";

export interface TuneOptions extends LaunchOptions, CallOptions<EventsOf<"tune">> {
  watch?: boolean;
  /** How far an output without an `expect` may differ from the starting configuration's. */
  tolerance?: Tolerance;
}

/** Finds the fastest right configuration. When cancelled, it returns what it has measured. */
export async function tune(
  engine: Engine,
  { project, target: wanted }: RunOrder,
  options: TuneOptions,
): Promise<TuneResult> {
  const { signal: cancel, on, adapt, overrides, timeoutSeconds, tolerance } = options;
  const target = targetFor(project, wanted);
  const { device } = target;
  refuseSimulator(device);
  const end = new AbortController();
  const signal = AbortSignal.any([end.signal, ...(cancel ? [cancel] : [])]);
  // Each helper listens to it.
  setMaxListeners(0, signal);
  const turns = engine.scheduler.turnsOn(device);
  const sweep = new Sweep(turns, on?.trial);
  const facts: Pick<TuneResult, "launch" | "spaceSize" | "startMs" | "startsAsItStands"> = { launch: 0, spaceSize: 0 };
  const diagnostics = new Map<string, Diagnostic>();
  function report(found: Diagnostic[]): void {
    for (const diagnostic of found) {
      const key = `${placeOf(diagnostic)} ${diagnostic.message}`;
      if (diagnostics.has(key)) continue;
      diagnostics.set(key, diagnostic);
      on?.diagnostic?.(diagnostic);
    }
  }
  const caveats = new Map<string, Diagnostic[]>();
  const folder = scratchFolder("tune");

  try {
    // The helpers take as long to start as the first build does, so they start before it.
    const programs = product(Object.values(project.document.tune?.defines ?? {}).map(({ length }) => length));
    const helpers = startHelpers(target, programs, signal);
    const prepared = await prepareSweep(
      engine,
      { project, target },
      { signal, adapt, overrides, timeoutSeconds, watch: options.watch },
    );
    const { start, setup, launch, configurations, spaceSize } = prepared;
    Object.assign(facts, { launch, spaceSize });
    const { launches = setup.launches, tune: spec } = start.project.document;
    on?.started?.({ total: configurations.length, launch, launches, spaceSize });
    report([...start.fieldWarnings, ...start.result.diagnostics, ...prepared.diagnostics]);

    const outputs = { changed: [], scratch: spec?.scratch ?? [] };
    const [buildSeconds, runSeconds] = [timeoutSeconds ?? limits.buildSeconds, timeoutSeconds ?? limits.runSeconds];
    const subject = {
      sweepId: randomUUID(),
      start,
      setup,
      launch,
      signal,
      against: {},
      outputs,
      caveats,
      buildSeconds,
      runSeconds,
      report,
    };
    const first = new TrialRunner(engine, subject, ownPool(target, 0, signal).pool);
    const starting = runStart(engine, { runner: first, subject, prepared, folder, timeoutSeconds, tolerance });
    const workers = {
      first,
      started: starting,
      sharesStart: prepared.sharesStart,
      helpers: helpers.map(({ pool, ready }) => ({ runner: new TrialRunner(engine, subject, pool), ready })),
    };
    const batches = prepared.batches();
    for (let batch = batches.next(); !batch.done; ) batch = batches.next(await sweep.survey(batch.value, workers));
    const origin = await starting;
    facts.startsAsItStands = origin === AS_IT_STANDS;
    const own = origin && [...sweep.trials.values()].find((trial) => trial.ok && prepared.isSame(trial, origin));
    if (own) await sweep.markStart(own);
    else if (origin) {
      const times = await turns.timed(() => first.time(origin, START_LOOK));
      if (Array.isArray(times)) facts.startMs = summarize(times).medianMs;
    }
    await sweep.finals();
    await sweep.settleWinner();
    if (options.watch !== false) await sweep.watchWinner();
  } catch (error) {
    if (!isErrorOf(error, "cancelled")) throw error;
  } finally {
    end.abort(new ClplayError("cancelled", "The sweep has ended."));
    removeFolder(folder);
  }
  const trials = [...sweep.trials.values()].sort((a, b) => a.index - b.index);
  const startMs = facts.startMs ?? trials.find(({ isStart }) => isStart)?.medianMs;
  const leaders = leadersOf(trials);
  if (leaders.best) report(caveats.get(describeConfiguration(leaders.best)) ?? []);
  return { device: device.id, ...leaders, trials, ...facts, startMs, diagnostics: [...diagnostics.values()] };
}
