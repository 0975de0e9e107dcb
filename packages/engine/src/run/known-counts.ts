import { isDeepStrictEqual } from "node:util";
import { withFlopRate } from "@clplay/experiment/data";
import type { Counts, RunResult, Setup } from "@clplay/protocol";
import { LRUCache } from "lru-cache";
import type { Launchable } from "./launchable.ts";
import { keyOf } from "./watch/fit.ts";

/** The exact counts of each launch, by the key of a run that has been counted. */
export const knownCounts = new LRUCache<string, { setup: Setup; counts: Counts[] }>({ max: 256 });

export function withKnownRates<Result extends RunResult>(result: Result, built: Launchable): Result {
  const known = knownCounts.size > 0 && knownCounts.get(keyOf(built));
  // A run that is not watched has not fitted its proposals, and may have done other work.
  const counts = known && isDeepStrictEqual(known.setup, result.setup) && known.counts;
  return counts
    ? { ...result, launches: result.launches.map((launch, at) => withFlopRate(launch, counts[at])) }
    : result;
}
