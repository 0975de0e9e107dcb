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
import type { Target } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";
import type { Project } from "../project/includes.ts";
import { resultsOfOtherDevices } from "../run/other-devices.ts";
import { prepareSweep, withStartingDefines } from "./prepare.ts";
import { AS_IT_STANDS, runStart } from "./start.ts";
import { Sweep } from "./sweep.ts";
import { ownPool, startHelpers } from "./sweep-workers.ts";
import { type Subject, TrialRunner } from "./trial-runner.ts";

export interface TuneOptions extends CallOptions<EventsOf<"tune">> {
  adapt?: boolean;
  timeoutSeconds?: number;
}

/** Finds the fastest right configuration. When cancelled, it returns what it has measured. */
export async function tune(
  engine: Engine,
  given: Project,
  target: Target,
  { signal: cancel, on, adapt, timeoutSeconds }: TuneOptions,
): Promise<TuneResult> {
  const { device } = target;
  if (device.type === "simulator")
    throw badInput(`${device.name} is a simulator, whose times say nothing about a real device.`);
  const starting = withStartingDefines(given, target);
  const end = new AbortController();
  const signal = AbortSignal.any([end.signal, ...(cancel ? [cancel] : [])]);
  // Each helper listens to it.
  setMaxListeners(0, signal);
  const options = { signal, adapt, timeoutSeconds };
  const sweep = new Sweep(device.type === "gpu", on?.trial);
  const facts: Pick<TuneResult, "launch" | "spaceSize" | "startMs"> = { launch: 0, spaceSize: 0 };
  const folder = scratchFolder("tune");

  async function measure(against: Subject["against"]) {
    // The helpers take as long to start as the first build does, so they start before it.
    const programs = product(Object.values(starting.document.tune?.defines ?? {}).map(({ length }) => length));
    const helpers = startHelpers(target, programs, signal);
    const { configurations, sharesStart, spaceSize, ...run } = await prepareSweep(engine, starting, target, options);
    Object.assign(facts, { launch: run.launch, spaceSize });
    on?.started?.({ total: configurations.length, launch: run.launch, spaceSize });
    const [buildSeconds, runSeconds] = [timeoutSeconds ?? limits.buildSeconds, timeoutSeconds ?? limits.runSeconds];
    const subject = { ...run, device, signal, against, buildSeconds, runSeconds };
    const first = new TrialRunner(subject, ownPool(target, 0, signal).pool);
    let isStartRight = false;
    await sweep.survey(configurations, {
      first,
      async start() {
        isStartRight = await runStart(first, subject, folder, timeoutSeconds !== undefined);
      },
      sharesStart,
      helpers: helpers.map(({ pool, ready }) => ({ runner: new TrialRunner(subject, pool), ready })),
    });
    const times = isStartRight && (await first.time(AS_IT_STANDS, { least: 1, most: 7, budgetMs: 50 }));
    if (Array.isArray(times)) facts.startMs = summarize(times).medianMs;
    await sweep.finals();
  }

  try {
    const against = await resultsOfOtherDevices(engine, starting, target, options);
    await engine.runs.inTurn(target, () => measure(against), signal);
  } catch (error) {
    if (!isErrorOf(error, "cancelled")) throw error;
  } finally {
    end.abort(new ClplayError("cancelled", "The sweep has ended."));
    removeFolder(folder);
  }
  const trials = [...sweep.trials.values()].sort((a, b) => a.index - b.index);
  return { device: device.id, ...leadersOf(trials), trials, ...facts };
}
