import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { describeComparison, disowned, type Judgement, judgeSighting, together } from "@clplay/experiment/verdict";
import type { Execution } from "@clplay/jobs/run";
import { hasErrors, type Setup } from "@clplay/protocol";
import { FLAGS } from "@clplay/source/watch/record";
import { LRUCache } from "lru-cache";
import { sha256 } from "../../build/prepared-program.ts";
import type { Engine } from "../../engine.ts";
import { compareBuffers } from "../../results/store.ts";
import { execute } from "../execute.ts";
import { type Launchable, planJobOf } from "../launchable.ts";
import { withSecondOpinion } from "./second-opinion.ts";
import { type Watched, type WatchOptions, watch } from "./watch.ts";

type InspectionOptions = WatchOptions & { folder: string };

/** What looking inside a run's kernels has shown, before the user's own program has run. */
export interface Inspection {
  judgement: Required<Judgement>;
  /** Whether the user's program would write where no guard is, or might hang. It is then not run. */
  isUnsafe: boolean;
  setup?: Setup;
  /** Holds the watched run against the program's own, and gives what can be claimed. */
  conclude(execution: Execution): Promise<Judgement>;
}

/** The same program on the same inputs is watched once. A Check is always made anew, since it was asked for. */
const concluded = new LRUCache<string, Omit<Inspection, "conclude">>({ max: 64 });

const UNSAFE = ["bounds", "alignment", "divergence"];

function keyOf(built: Launchable): string {
  const { program, setup, steps, files } = planJobOf(built);
  return sha256(JSON.stringify([program.key, setup, steps, files]));
}

async function firstDifference({ buffers }: Execution, paths: Map<string, string>, label: string) {
  for (const { name, path, result } of buffers) {
    const other = paths.get(name);
    const comparison = other && (await compareBuffers({ ...result, path }, { ...result, path: other }, label));
    if (comparison && !comparison.ok) return describeComparison(name, result, comparison);
  }
  return undefined;
}

/** How the two runs differ, unless two runs of the program itself differ too. */
async function differenceOf(
  engine: Engine,
  built: Launchable,
  watched: Watched,
  execution: Execution,
  options: InspectionOptions,
) {
  const difference =
    !watched.dependsOnOrder && (await firstDifference(execution, new Map(watched.watch.outputs), "the watched run"));
  if (!difference) return undefined;
  const folder = mkdtempSync(join(options.folder, "again-"));
  const { signal, timeoutSeconds } = options;
  const again = await execute(
    engine,
    built,
    { folder, against: execution.expectations, repeats: 0, values: 0 },
    { signal, timeoutSeconds },
  );
  const varies = await firstDifference(execution, new Map(again.buffers.map(({ name, path }) => [name, path])), "");
  return varies ? undefined : difference;
}

export async function inspect(engine: Engine, built: Launchable, options: InspectionOptions): Promise<Inspection> {
  const key = options.check ? undefined : keyOf(built);
  const known = key && concluded.get(key);
  if (known) return { ...known, conclude: async () => known.judgement };

  const outcome = await watch(engine, built, options);
  const watched = "sighting" in outcome ? outcome : undefined;
  const own = "sighting" in outcome ? judgeSighting(outcome.sighting) : together(outcome);
  if (own.diagnostics.length > 0) options.on?.findings?.({ diagnostics: own.diagnostics });
  const judgement = options.check ? await withSecondOpinion(engine, built, own, watched, options) : own;
  const isFaulty = hasErrors(judgement.diagnostics);
  // What only Oclgrind has found may lie anywhere.
  const isUnplaced =
    !hasErrors(own.diagnostics) &&
    judgement.checks.some(({ name, outcome }) => outcome === "failed" && UNSAFE.includes(name));
  const isUnsafe = isUnplaced || ((watched?.sighting.flags ?? 0) & FLAGS.wild) !== 0;
  const facts = { judgement, isUnsafe, setup: watched?.watch.setup };
  if (key && (isFaulty || ("isLasting" in outcome && outcome.isLasting))) concluded.set(key, facts);

  async function conclude(execution: Execution): Promise<Judgement> {
    if (!watched) return judgement;
    const difference = isFaulty ? undefined : await differenceOf(engine, built, watched, execution, options);
    const claimed = difference ? disowned(judgement, difference) : judgement;
    if (key) concluded.set(key, { ...facts, judgement: claimed });
    return claimed;
  }
  return { ...facts, conclude };
}
