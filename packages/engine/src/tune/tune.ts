import { setMaxListeners } from "node:events";
import { product, summarize } from "@clplay/experiment/data";
import { leadersOf } from "@clplay/experiment/tuning";
import { removeFolder, scratchFolder } from "@clplay/jobs/scratch";
import {
  badInput,
  type CallOptions,
  ClplayError,
  type EventsOf,
  isErrorOf,
  limits,
  type TuneResult,
} from "@clplay/protocol";
import { builtOrThrow } from "../build/built.ts";
import { targetFor } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";
import { expectedByDevices } from "../run/expected-devices.ts";
import { buildToLaunch, type LaunchOptions, type RunOrder } from "../run/launchable.ts";
import { prepareSweep, withStartingDefines } from "./prepare.ts";
import { runStart } from "./start.ts";
import { Sweep } from "./sweep.ts";
import { ownPool, startHelpers } from "./sweep-workers.ts";
import { AS_IT_STANDS, TrialRunner } from "./trial-runner.ts";

export interface TuneOptions extends LaunchOptions, CallOptions<EventsOf<"tune">> {}

/** Finds the fastest right configuration. When cancelled, it returns what it has measured. */
export async function tune(
  engine: Engine,
  { project: given, target: wanted }: RunOrder,
  options: TuneOptions,
): Promise<TuneResult> {
  const { signal: cancel, on, adapt, overrides, timeoutSeconds } = options;
  const target = targetFor(given, wanted);
  const { device } = target;
  if (device.type === "simulator")
    throw badInput(`${device.name} is a simulator, whose times say nothing about a real device.`);
  const project = withStartingDefines(given, target);
  const end = new AbortController();
  const signal = AbortSignal.any([end.signal, ...(cancel ? [cancel] : [])]);
  // Each helper listens to it.
  setMaxListeners(0, signal);
  const turns = engine.scheduler.turnsOn(device);
  const sweep = new Sweep(turns, on?.trial);
  const facts: Pick<TuneResult, "launch" | "spaceSize" | "startMs"> = { launch: 0, spaceSize: 0 };
  const folder = scratchFolder("tune");

  try {
    // The helpers take as long to start as the first build does, so they start before it.
    const programs = product(Object.values(project.document.tune?.defines ?? {}).map(({ length }) => length));
    const helpers = startHelpers(target, programs, signal);
    const start = builtOrThrow(
      await buildToLaunch(engine, { project, target }, { signal, adapt, overrides, timeoutSeconds }),
    );
    const { configurations, sharesStart, spaceSize, ...run } = await prepareSweep(start, signal);
    const against = await expectedByDevices(engine, start, { signal, timeoutSeconds, folder });
    Object.assign(facts, { launch: run.launch, spaceSize });
    on?.started?.({ total: configurations.length, launch: run.launch, spaceSize });

    const [buildSeconds, runSeconds] = [timeoutSeconds ?? limits.buildSeconds, timeoutSeconds ?? limits.runSeconds];
    const subject = { ...run, start, signal, against, buildSeconds, runSeconds };
    const first = new TrialRunner(engine, subject, ownPool(target, 0, signal).pool);
    let isStartRight = false;
    await sweep.survey(configurations, {
      first,
      async start() {
        isStartRight = await runStart(first, subject, folder, timeoutSeconds !== undefined);
      },
      sharesStart,
      helpers: helpers.map(({ pool, ready }) => ({ runner: new TrialRunner(engine, subject, pool), ready })),
    });
    const times =
      isStartRight && (await turns.timed(() => first.time(AS_IT_STANDS, { least: 1, most: 7, budgetMs: 50 })));
    if (Array.isArray(times)) facts.startMs = summarize(times).medianMs;
    await sweep.finals();
  } catch (error) {
    if (!isErrorOf(error, "cancelled")) throw error;
  } finally {
    end.abort(new ClplayError("cancelled", "The sweep has ended."));
    removeFolder(folder);
  }
  const trials = [...sweep.trials.values()].sort((a, b) => a.index - b.index);
  return { device: device.id, ...leadersOf(trials), trials, ...facts };
}
