import { doubtOf, skippedMost } from "@clplay/experiment/fit";
import { disowned, type Judgement, judgeSighting, together, withGuessedSizes } from "@clplay/experiment/verdict";
import type { Execution } from "@clplay/jobs/run";
import { ClplayError, type Coverage, hasErrors, isErrorOf, type Setup } from "@clplay/protocol";
import { FLAGS } from "@clplay/source/watch/record";
import { LRUCache } from "lru-cache";
import type { Engine } from "../../engine.ts";
import type { Launchable } from "../launchable.ts";
import { differenceOf } from "./difference.ts";
import { fit, guessesOf, keyOf } from "./fit.ts";
import { withSecondOpinion } from "./second-opinion.ts";
import type { Watched, WatchOptions } from "./watch.ts";

/** What looking inside a run's kernels has shown, before the user's own program has run. */
export interface Inspection {
  judgement: Required<Judgement>;
  /** Whether the user's program would write where no guard is, or might hang. It is then not run. */
  isUnsafe: boolean;
  /** As it was fitted. */
  setup?: Setup;
  coverage?: Coverage;
  /** For each launch, the bytes that it touched. */
  touched?: (number | undefined)[];
  /** Missing where it is an earlier run's that is known. */
  watched?: Watched;
  /** Holds the watched run against the program's own, and gives what can be claimed. */
  conclude(execution: Execution): Promise<Judgement>;
}

/** The same program on the same inputs is watched once. A Check or a profile is always made anew, since it was asked for. */
const concluded = new LRUCache<string, Omit<Inspection, "conclude">>({ max: 64 });

const glanced = new LRUCache<string, Pick<Inspection, "setup" | "judgement">>({ max: 64 });

/** For what is no run of the user's program: its setup as a run would fit it, and whether its accesses were sound. */
export async function glance(engine: Engine, open: Launchable, options: WatchOptions) {
  const key = keyOf(open);
  let known = concluded.get(key) ?? glanced.get(key);
  if (!known) {
    const { outcome } = await fit(engine, open, options);
    const isSeen = "sighting" in outcome;
    known = isSeen
      ? { setup: outcome.watch.setup, judgement: judgeSighting(outcome.sighting) }
      : { judgement: together(outcome) };
    if (isSeen) glanced.set(key, known);
  }
  return { setup: known.setup, isSound: !hasErrors(known.judgement.diagnostics) };
}

const UNSAFE = ["bounds", "alignment", "divergence"];

/** `newFolder` gives a place for outputs, which must last until the inspection is concluded. */
export async function inspect(
  engine: Engine,
  open: Launchable,
  wanted: WatchOptions,
  newFolder: () => string,
): Promise<Inspection> {
  const key = wanted.check || wanted.profilerFor ? undefined : keyOf(open);
  const known = key && concluded.get(key);
  if (known) return { ...known, conclude: async () => known.judgement };

  const options = { ...wanted, folder: newFolder() };
  const { built, outcome, diagnostics: changes, proviso } = await fit(engine, open, options);
  const watched = "sighting" in outcome ? outcome : undefined;
  const own = "sighting" in outcome ? judgeSighting({ ...outcome.sighting, proviso }) : together(outcome);
  if (own.diagnostics.length > 0) options.on?.findings?.({ diagnostics: own.diagnostics });
  const { coverage } = watched ?? {};
  const skipped = coverage ? skippedMost(coverage.reached, coverage.statements, coverage.isSample) : [];
  const hasRaces = own.checks.some(({ name, outcome }) => name === "races" && outcome === "failed");
  const guessed = options.check && watched ? guessesOf(open).doubtsOfCheck(watched.watch.setup) : undefined;
  const doubts = doubtOf((hasRaces && guessed?.races) || [], "Races are not fitted.");
  const seen = options.check
    ? withGuessedSizes(await withSecondOpinion(engine, built, own, watched, options), guessed?.sizes ?? [], proviso)
    : own;
  const judgement = together(seen, {
    diagnostics: [...changes, ...skipped, ...doubts],
  });
  const isFaulty = hasErrors(judgement.diagnostics);
  // What only Oclgrind has found may lie anywhere.
  const isUnplaced =
    !hasErrors(own.diagnostics) &&
    judgement.checks.some(({ name, outcome }) => outcome === "failed" && UNSAFE.includes(name));
  const isUnsafe = isUnplaced || ((watched?.sighting.flags ?? 0) & FLAGS.wild) !== 0;
  const touched = watched?.watch.launches.map(({ touchedBytes }) => touchedBytes);
  const facts = { judgement, isUnsafe, setup: watched?.watch.setup, coverage, touched };
  if (key && (isFaulty || ("isLasting" in outcome && outcome.isLasting))) concluded.set(key, facts);

  async function conclude(execution: Execution): Promise<Judgement> {
    if (!watched) return judgement;
    const difference = isFaulty
      ? undefined
      : await differenceOf(engine, built, watched, execution, options).catch((error) => {
          if (isErrorOf(error, "cancelled") || !(error instanceof ClplayError)) throw error;
          return `A second run of the program failed: ${error.message}`;
        });
    const claimed = difference ? disowned(judgement, difference) : judgement;
    if (key) concluded.set(key, { ...facts, judgement: claimed });
    return claimed;
  }
  return { ...facts, watched, conclude };
}
