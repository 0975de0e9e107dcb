import type { BufferInfo, Change, Check, Comparison } from "@clplay/protocol";
import { describeIndex, formatScalar, slotAt } from "../data/index.ts";

/** A comparison of two buffers that have different types or sizes. */
export const incomparable = ({ count, layout }: BufferInfo, against: string): Comparison => ({
  ok: false,
  against,
  mismatches: count * layout.slots.length,
  first: [],
  inconclusive: "sizes",
});

/** What is known of the side that a buffer is held against. Values that the user has given have no `changed`. */
export interface OtherSide {
  changed?: Change;
  /** It comes from the same program, run in the same way on the same device. */
  isItself?: boolean;
}

/**
 * Marks a match that is no evidence. The user's own values are evidence also where the kernel left the buffer as it
 * was, since zeros can be the right answer.
 */
export function weighed(
  comparison: Comparison,
  own: { writable: boolean; changed: Change },
  { changed, isItself }: OtherSide,
): Comparison {
  if (!comparison.ok) return comparison;
  if (isItself) return { ...comparison, inconclusive: "itself" };
  const sides = [own.changed, changed];
  if (sides.includes("values") || (changed === undefined && own.writable)) return comparison;
  return { ...comparison, inconclusive: sides.includes("toNaN") ? "nans" : (comparison.inconclusive ?? "unwritten") };
}

/** Whether it matches, and could have failed. */
export const isEvidence = (comparison?: Comparison) => comparison?.ok === true && !comparison.inconclusive;

export const outcomeOf = (comparison: Comparison): Check["outcome"] =>
  isEvidence(comparison) ? "passed" : comparison.ok ? "skipped" : "failed";

const INCONCLUSIVE = {
  sizes: "their types or sizes differ",
  unwritten: "neither side changed it",
  nans: "there are only NaNs to compare",
  itself: "that is the same run",
};

/** The part of a buffer that a match says little about, as a clause that follows it. */
export const describeUnchanged = ({ count, layout }: BufferInfo, { ok, unchanged }: Comparison) =>
  ok && unchanged ? `, but neither side changed ${unchanged} of its ${count * layout.slots.length} values` : "";

export function describeComparison(name: string, buffer: BufferInfo, comparison: Comparison): string {
  const { against, mismatches, first, inconclusive } = comparison;
  if (inconclusive) return `${name} cannot be compared with ${against}: ${INCONCLUSIVE[inconclusive]}.`;
  const [mismatch] = first;
  if (!mismatch) return `${name} matches ${against}${describeUnchanged(buffer, comparison)}.`;
  const { index, actual, expected } = mismatch;
  const { layout, shape = [] } = buffer;
  const [shown, wanted] = [actual, expected].map((value) => formatScalar(value, slotAt(layout, index).scalar));
  const [width = 1, height = 1] = shape;
  const element = Math.floor(index / layout.slots.length);
  const [x, y, z] = [element % width, Math.floor(element / width) % height, Math.floor(element / width / height)];
  const place = shape.length > 1 ? ` (x ${x}, y ${y}${shape.length > 2 ? `, z ${z}` : ""})` : "";
  const count = mismatches === 1 ? "1 value" : `${mismatches} values`;
  return `${name} differs from ${against} in ${count}. The first is ${describeIndex(name, layout, index)}${place}: ${shown}, expected ${wanted}.`;
}
