import { availableParallelism } from "node:os";
import { summarize } from "@clplay/cl-core/data";
import { scopeOf } from "@clplay/cl-core/expression";
import { optionsOf } from "@clplay/cl-core/options";
import { sizeOf, withLocalSize } from "@clplay/cl-core/plan";
import { configurationsOf, leadersOf, proposeLocalSizes } from "@clplay/cl-core/tuning";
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
import type { Project } from "../project/includes.ts";
import { faultsOf } from "../run/verdict.ts";
import { removeFolder, scratchFolder } from "../scratch.ts";
import type { Services } from "../services.ts";
import { Bench, expectationsFrom } from "./bench.ts";
import { Sweep } from "./sweep.ts";

export interface TuneOptions extends CallOptions<EventsOf<"tune">> {
  adapt?: boolean;
  timeoutSeconds?: number;
}

/** Each has a context of its own, and beyond these they mostly wait for each other inside the driver. */
const MOST_WORKERS = 6;
const AS_IT_STANDS = { defines: {}, local: null };

/** A swept define that the document does not set starts at its first value, so that the document builds. */
export function withStartingDefines(project: Project, { device }: Target): Project {
  const { document } = project;
  const set = optionsOf(document, device).defines;
  const firsts = Object.entries(document.tune?.defines ?? {}).flatMap(([name, [first = ""]]) =>
    set.has(name) ? [] : [[name, first]],
  );
  return { ...project, document: { ...document, defines: { ...Object.fromEntries(firsts), ...document.defines } } };
}

/** Runs the document as it stands, which gives what the others must match and how long they may take. */
async function startFrom(
  bench: Bench,
  folder: string,
  hasExpect: boolean,
  timeoutSeconds?: number,
): Promise<number | undefined> {
  const startedAt = performance.now();
  try {
    const start = await bench.execute(AS_IT_STANDS, folder, !hasExpect);
    bench.timeoutSeconds =
      timeoutSeconds ?? Math.min(limits.runSeconds, Math.ceil(10 + (performance.now() - startedAt) / 100));
    bench.against = expectationsFrom(start);
    const [fault] = faultsOf(start);
    if (fault) throw badInput(fault.message);
    const times = await bench.time(AS_IT_STANDS, { least: 1, most: 7, budgetMs: 50 });
    return Array.isArray(times) ? summarize(times).medianMs : undefined;
  } catch (error) {
    const { message } = await bench.failureOf(error, AS_IT_STANDS);
    if (hasExpect) return undefined;
    throw new ClplayError(
      "failed",
      `With no expect, the starting configuration is the one to match, and it failed: ${message}`,
    );
  }
}

/** Finds the fastest right configuration. When cancelled, it returns what it has measured. */
export async function tune(
  { builds, runs }: Services,
  given: Project,
  target: Target,
  options: TuneOptions,
): Promise<TuneResult> {
  const { signal, on, adapt, timeoutSeconds } = options;
  const { device } = target;
  if (device.type === "simulator")
    throw badInput(`${device.name} is a simulator, whose times say nothing about a real device.`);
  const project = withStartingDefines(given, target);
  const { document } = project;
  const spec = document.tune ?? {};
  const setup = await runs.plan(project, target, { signal, adapt });
  const launch = spec.launch ?? 0;
  const swept = setup.launches[launch];
  const kernel = (await builds.build(project, target, { signal })).result.kernels.find(
    ({ name }) => name === swept?.kernel,
  );
  if (!swept || !kernel)
    throw badInput(`tune.launch is ${launch}, but the launches count from 0 to ${setup.launches.length - 1}.`);
  const scope = scopeOf(optionsOf(document, device).defines);
  // A size that is rounded up to the local one divides by any.
  const global = swept.global?.map((size) => sizeOf(size, withLocalSize(scope, [4096, 4096, 4096]))) ?? [];
  const locals =
    spec.local ?? (Object.keys(spec.defines ?? {}).length > 0 ? [null] : proposeLocalSizes(global, kernel, device));
  const { configurations, spaceSize } = configurationsOf({ spec, locals, scope });
  on?.started?.({ total: configurations.length, launch, spaceSize });

  const bench = new Bench({ project, setup, launch, target, signal });
  const sweep = new Sweep(bench, Math.min(availableParallelism(), MOST_WORKERS), on?.trial);
  const folder = scratchFolder("tune");
  let startMs: number | undefined;
  try {
    bench.against = await runs.otherDevices(project, setup, { signal, timeoutSeconds });
    bench.timeoutSeconds = timeoutSeconds ?? limits.runSeconds;
    const hasExpect = Object.values(setup.buffers).some(({ expect }) => expect);
    await runs.inTurn(
      target,
      async () => {
        startMs = await startFrom(bench, folder, hasExpect, timeoutSeconds);
        await sweep.run(configurations);
      },
      signal,
    );
  } catch (error) {
    if (!isErrorOf(error, "cancelled")) throw error;
  } finally {
    removeFolder(folder);
  }
  const trials = [...sweep.trials.values()].sort((a, b) => a.index - b.index);
  return { device: device.id, ...leadersOf(trials), trials, launch, spaceSize, startMs };
}
