import { product } from "@clplay/experiment/data";
import { formatCount, totalsOf, USUAL_MODEL } from "@clplay/experiment/profile";
import { ClplayError, type Counts, type ResultOf } from "@clplay/protocol";
import type { WatchedProgram } from "@clplay/source/watch";
import { factsOf, type LaunchFacts, Profiler } from "@clplay/source/watch/profile";
import { FLAGS } from "@clplay/source/watch/record";
import { builtOrThrow, withBuildId } from "../build/built.ts";
import type { Engine } from "../engine.ts";
import { knownCounts } from "../run/known-counts.ts";
import { buildToLaunch, type Launchable, type LaunchOptions, type RunOrder } from "../run/launchable.ts";
import { fit, keyOf } from "../run/watch/fit.ts";
import type { Watched } from "../run/watch/watch.ts";

export const profilerFor =
  ({ project }: Pick<Launchable, "project">, wantsLanes: boolean) =>
  (program: WatchedProgram) =>
    new Profiler(program, project.document.launches?.length || 1, wantsLanes);

export interface CountedLaunch {
  counts: Counts;
  facts: LaunchFacts;
  /** What the facts must be multiplied by, to stand for all work-groups and steps. */
  scale: number;
  groups: number;
  groupSize: number;
}

/** What keeps all launches' counts from being those of the user's program. */
function doubtOf({ sighting: { skipped, flags }, look, profiled }: Watched): string | undefined {
  // Later launches are references.
  if (look.strays.some(({ launch }) => launch < look.setup.launches.length))
    return "Bad accesses were turned aside, which may have changed what followed.";
  const unfollowed = skipped.get("bounds");
  if (unfollowed) return `Some bytes are missing: ${unfollowed}.`;
  const isLost =
    flags & FLAGS.lostPointer && profiled?.profiler.program.nodes.some(({ type }) => type.space === "generic");
  return isLost ? "A generic pointer was kept in memory, so its bytes may be counted as private." : undefined;
}

/** Throws where a launch has not been counted at all. `disowned` says why the watched run stands for nothing. */
export function countedLaunches(watched: Watched, lanes: number, disowned?: string): CountedLaunch[] {
  const { profiled, watch, sighting } = watched;
  return watch.setup.launches.map(({ kernel }, index) => {
    const launch = watch.launches[index];
    if (!profiled || !launch?.watchedGroups) {
      const cause =
        sighting.flags & FLAGS.gaveUp ? `the work-items of ${kernel} run too long` : `${kernel} comes after a fault`;
      throw new ClplayError("failed", `Not counted: ${cause}.`);
    }
    const [groups, groupSize, steps] = [product(launch.groups), product(launch.local), watch.steps.all];
    const facts = factsOf(profiled.profiler, watch.notes, { index, groupSize, lanes });
    const scale = (groups * steps) / launch.watchedInAll;
    const part = `Scaled up from ${formatCount(launch.watchedInAll)} of ${formatCount(groups * steps)} work-groups${steps > 1 ? " in all steps" : ""}, since the time ran out. A longer time-out counts more.`;
    const doubt = doubtOf(watched) ?? (scale > 1 ? part : disowned);
    const counts = { kernel, steps, ...totalsOf(facts, scale), isExact: doubt === undefined, doubt };
    return { counts, facts, scale, groups, groupSize };
  });
}

export function remember(built: Launchable, { watch: { setup } }: Watched, launches: CountedLaunch[]): Counts[] {
  const counts = launches.map((launch) => launch.counts);
  if (counts.every(({ isExact }) => isExact)) knownCounts.set(keyOf(built), { setup, counts });
  return counts;
}

/** Each launch's operations and bytes, over all steps. It throws where there are none to be had, and says why. */
export async function countsOf(
  engine: Engine,
  built: Launchable,
  { signal, timeoutSeconds }: Pick<LaunchOptions, "signal" | "timeoutSeconds">,
): Promise<Counts[]> {
  const known = knownCounts.get(keyOf(built));
  if (known) return known.counts;
  if (built.target.device.type === "simulator")
    throw new ClplayError("failed", "Not counted: the simulator is too slow.");
  const { outcome } = await fit(engine, built, { signal, timeoutSeconds, profilerFor: profilerFor(built, false) });
  if ("checks" in outcome) throw new ClplayError("failed", outcome.checks[0]?.reason ?? "");
  return remember(built, outcome, countedLaunches(outcome, USUAL_MODEL.lanes));
}

export async function count(engine: Engine, order: RunOrder, options: LaunchOptions): Promise<ResultOf<"count">> {
  const built = builtOrThrow(await buildToLaunch(engine, order, { ...options, role: "run" }));
  return { buildId: withBuildId(built).buildId, launches: await countsOf(engine, built, options) };
}
