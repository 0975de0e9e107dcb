import type { Block, Range } from "./blocks.ts";
import type { WatchedProgram } from "./program.ts";
import { marksIn } from "./record.ts";

/** Which statements of the kernels and their helpers some work-item has reached. */
export interface Reach {
  reached: Range[];
  unreached: Range[];
  /** The conditions that no work-item got past, those with the most statements behind them first. */
  gates: Range[];
}

export function reachOf({ blocks, sites, marks: count }: WatchedProgram, record: Uint32Array): Reach {
  const marks = marksIn(record, sites.length, count);
  const isReached = (block?: Block): boolean => {
    const mark = block && blocks.get(block);
    return !block || (mark === undefined ? isReached(block.parent) : marks.has(mark));
  };
  const all = [...blocks.keys()];
  const missed = all.filter((block) => !isReached(block));
  const behind = new Map<Block, number>();
  for (const block of missed) {
    let first = block;
    while (first.parent && !isReached(first.parent)) first = first.parent;
    behind.set(first, (behind.get(first) ?? 0) + block.statements.length);
  }
  return {
    reached: all.filter(isReached).flatMap(({ statements }) => statements),
    unreached: missed.flatMap(({ statements }) => statements),
    gates: [...behind].sort(([, a], [, b]) => b - a).flatMap(([{ gate }]) => gate ?? []),
  };
}
