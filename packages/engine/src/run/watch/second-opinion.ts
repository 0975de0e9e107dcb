import { product, sum } from "@clplay/experiment/data";
import { type Judgement, type Opinion, withOpinion } from "@clplay/experiment/verdict";
import type { Watch } from "@clplay/jobs/watch";
import { firstError, hasErrors, referenceWithin } from "@clplay/protocol";
import { HEADER } from "@clplay/source/watch/record";
import { isBuilt } from "../../build/built.ts";
import { isOclgrind } from "../../drivers/discover.ts";
import type { Engine } from "../../engine.ts";
import { buildToLaunch, type Launchable, withDocument } from "../launchable.ts";
import { forCheck } from "../oclgrind.ts";
import { runProgram } from "../program.ts";
import type { Watched, WatchOptions } from "./watch.ts";

/** What Oclgrind takes for a work-item, for one lap of a loop, and for a byte of a buffer. */
const COST_MS = { item: 0.04, lap: 0.004, byte: 0.0001 };
const MOST_EXPECTED_MS = 2500;
const PATIENCE_SECONDS = 8;

function expectedMs({ launches, steps, record, bytes }: Watch): number {
  const items = sum(launches.map(({ local, groups }) => product([...local, ...groups])));
  return steps.all * items * (COST_MS.item + (record[HEADER.laps] ?? 0) * COST_MS.lap) + bytes * COST_MS.byte;
}

/** Oclgrind would give each work-item a group of its own, so it gets the sizes that the driver chose. */
function asWatched(built: Launchable, { setup, launches }: Watch, mostItems: number) {
  const sized = setup.launches.map((launch, at) => {
    const chosen = launches[at]?.local ?? [];
    return {
      ...launch,
      local: launch.local ?? (chosen.length > 0 && product(chosen) <= mostItems ? chosen : undefined),
    };
  });
  return withDocument(built, { ...setup, launches: sized });
}

function withoutOtherDevices(built: Launchable) {
  const specs = Object.entries(built.project.document.buffers ?? {});
  return withDocument(built, {
    buffers: Object.fromEntries(
      specs.map(([name, { expect, ...spec }]) => [name, referenceWithin(expect) ? { ...spec, expect } : spec]),
    ),
  });
}

async function opinionOf(
  engine: Engine,
  built: Launchable,
  watched: Watched | undefined,
  options: WatchOptions,
): Promise<Opinion> {
  if (watched && expectedMs(watched.watch) > MOST_EXPECTED_MS && engine.catalog.hasDriver(isOclgrind))
    return { absence: "Oclgrind would take too long to follow." };
  const target = await engine.catalog.find(({ type }) => type === "simulator");
  if (!target) return { absence: watched ? "" : "Oclgrind was not found either." };
  const { signal, on } = options;
  on?.progress?.({ phase: "Checking on Oclgrind", done: 0, total: 1 });
  const timeoutSeconds = watched
    ? Math.min(PATIENCE_SECONDS, options.timeoutSeconds ?? Infinity)
    : options.timeoutSeconds;
  const { project } = withoutOtherDevices(
    watched ? asWatched(built, watched.watch, target.device.maxWorkGroupSize) : built,
  );
  // It takes no fence or lock for an ordering, and so would call right programs racy.
  const order = forCheck({ project, target }, watched?.synchronises ? ["uninitialised"] : undefined);
  const build = await buildToLaunch(engine, order, { signal, timeoutSeconds, role: "run" });
  if (!isBuilt(build)) return { absence: `Oclgrind does not build it: ${firstError(build.result.diagnostics)}` };
  const listening = { signal, timeoutSeconds, on: { findings: watched ? undefined : on?.findings } };
  const {
    found = {},
    judgement,
    isFinished,
  } = await runProgram(engine, build, { ...listening, check: true, values: 0 });
  const hasFaults = found.checks?.some(({ outcome }) => outcome === "failed");
  return isFinished || hasFaults
    ? found
    : { absence: `Oclgrind could not follow: ${firstError(judgement.diagnostics ?? [])}` };
}

/** Adds what Oclgrind finds, where it can finish soon. Where the device could not be watched, it gets all the time it needs. */
export async function withSecondOpinion(
  engine: Engine,
  built: Launchable,
  own: Required<Judgement>,
  watched: Watched | undefined,
  options: WatchOptions,
): Promise<Required<Judgement>> {
  const merged = withOpinion(own, await opinionOf(engine, built, watched, options));
  if (watched || hasErrors(merged.diagnostics) || merged.checks.some(({ outcome }) => outcome !== "skipped"))
    return merged;
  return {
    ...merged,
    diagnostics: [{ severity: "error", message: `Check could not be made. ${merged.checks[0]?.reason}` }],
  };
}
