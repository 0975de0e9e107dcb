import type { VariantResult } from "@clplay/protocol";
import { isWithinNoise, summarize } from "../data/index.ts";

/** With fewer, even the whole range of the rounds is no 95% interval. */
export const LEAST_ROUNDS = 6;
export const MOST_ROUNDS = 12;
/** Where a kernel's code happens to lie in memory can make this much of a difference, in every round alike. */
const LEAST_DIFFERENCE = 0.01;
/** Up to this factor the spreads get a say too. Beyond it, a busy machine would let them hide any gain. */
const SMALL_FACTOR = 1.25;

/**
 * From the samples of each round. A slow moment falls on both sides of a round's ratio. The range is the sign test's
 * interval for the median of those ratios, which assumes nothing of how times are distributed.
 */
export function speedupOf(
  own: number[][],
  first: number[][],
): Pick<VariantResult, "speedup" | "speedupRange" | "withinNoise"> {
  const ratios = own
    .slice(0, first.length)
    .map((times, round) => summarize(first[round] ?? []).medianMs / summarize(times).medianMs)
    .sort((a, b) => a - b);
  const [timing, against] = [summarize(own.flat()), summarize(first.flat())];
  const speedup = against.medianMs / timing.medianMs;
  if (ratios.length < LEAST_ROUNDS || ![speedup, ...ratios].every(Number.isFinite)) return { speedup: null };
  const dropped = Math.floor((Math.min(ratios.length, MOST_ROUNDS) - LEAST_ROUNDS) / 3);
  const kept = [speedup, ...ratios.slice(dropped, ratios.length - dropped)];
  const [least, most] = [Math.min(...kept), Math.max(...kept)];
  const mayBeEven = least <= 1 + LEAST_DIFFERENCE && most >= 1 - LEAST_DIFFERENCE;
  const isSmall = Math.max(speedup, 1 / speedup) < SMALL_FACTOR && isWithinNoise(timing, against);
  return { speedup, speedupRange: [least, most], withinNoise: mayBeEven || isSmall };
}
