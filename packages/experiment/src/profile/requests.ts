// What one request of a warp costs a GPU's memory.
import type { LaneModel } from "@clplay/protocol";
import type { Request } from "@clplay/source/watch/profile";
import { sum } from "../data/index.ts";

export const USUAL_MODEL: LaneModel = { lanes: 32, banks: 32, bankBytes: 4, sectorBytes: 32 };

type Lanes = Pick<Request, "lanes" | "bytes">;

/** The units of so many bytes that each lane touches, with repeats. */
export function unitsOf({ lanes, bytes }: Lanes, size: number): number[] {
  const units = [];
  for (const { address } of lanes)
    for (let unit = Math.floor(address / size); unit * size < address + bytes; unit++) units.push(unit);
  return units;
}

export const sectorsOf = (request: Lanes, { sectorBytes }: LaneModel) => new Set(unitsOf(request, sectorBytes)).size;

/** If its bytes lay side by side. */
export function leastSectorsOf({ lanes, bytes }: Lanes, { sectorBytes }: LaneModel): number {
  const starts = lanes.map(({ address }) => address).sort((a, b) => a - b);
  const distinct = sum(starts.map((start, at) => Math.min(bytes, (starts[at + 1] ?? Infinity) - start)));
  return Math.ceil(distinct / sectorBytes);
}

/**
 * Local memory serves as many lanes at once as its banks are wide. Each such phase takes as many passes as one bank has
 * different words to give. Lanes share a word that they read or write, but take turns at an atomic.
 */
export function passesOf({ lanes, bytes }: Lanes, { banks, bankBytes }: LaneModel, isAtomic = false) {
  const atOnce = Math.max(1, Math.floor(banks / Math.ceil(bytes / bankBytes)));
  const phaseOf = ({ lane }: Lanes["lanes"][number]) => Math.floor(lane / atOnce);
  const passes = [...new Set(lanes.map(phaseOf))].map((phase) => {
    const words = unitsOf({ lanes: lanes.filter((lane) => phaseOf(lane) === phase), bytes }, bankBytes);
    const depths = new Map<number, number>();
    for (const word of isAtomic ? words : new Set(words)) depths.set(word % banks, (depths.get(word % banks) ?? 0) + 1);
    return Math.max(...depths.values());
  });
  return { passes: sum(passes), least: passes.length * Math.ceil(bytes / bankBytes / banks) };
}

/** The distance between neighbouring lanes' addresses, if most keep the same. */
export function strideOf({ lanes }: Lanes): number | undefined {
  const gaps = lanes.slice(1).map(({ address }, at) => Math.abs(address - (lanes[at]?.address ?? 0)));
  const middle = gaps.toSorted((a, b) => a - b)[gaps.length >> 1];
  return gaps.filter((gap) => gap === middle).length > 0.7 * gaps.length ? middle : undefined;
}
