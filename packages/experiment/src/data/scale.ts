import type { Elements } from "./elements.ts";
import { randomWord } from "./random.ts";

const SAMPLES = 512;
/** How far one sample looks for a value that says something. */
const REACH = 256;
const NEIGHBOURS = 64;
const FEWEST_DIFFERENT = 8;
/** Between their first and third eighths, sizes with a bell curve differ by a factor of 3. */
const WIDEST_SPREAD = 16;

const eighth = (sorted: Float64Array, which: number) => sorted[(which * sorted.length) >> 3] ?? 0;

/**
 * The typical size of one field in some elements, or 0 if it has none. It is a low quantile, which large values
 * cannot move. Zeros are left out, or a sparse output would have none.
 */
function scaleOf(elements: Elements, slot: number, first: number, count: number): number {
  const width = elements.layout.slots.length;
  const stretch = Math.ceil(count / SAMPLES);
  const common: number[] = [];
  // Sentinels can be most of the values, but only a few of the different ones.
  const different = new Set<number>();
  for (let start = 0; start < count; start += stretch) {
    const length = Math.min(stretch, count - start);
    // Samples at even distances could all fall on one column of a table.
    const shift = randomWord(0, start) % length;
    for (let step = 0, isFirst = true; step < Math.min(length, REACH); step++) {
      const size = Math.abs(Number(elements.get((first + start + ((shift + step) % length)) * width + slot)));
      if (size === 0 || !Number.isFinite(size)) continue;
      if (isFirst) common.push(size);
      isFirst = false;
      if (different.has(size)) continue;
      different.add(size);
      break;
    }
  }
  if (different.size < Math.min(FEWEST_DIFFERENT, count)) return 0;
  const sorted = new Float64Array(different).sort();
  const typical = eighth(sorted, 3);
  // Sizes that span many magnitudes have no typical one.
  if (typical > WIDEST_SPREAD * eighth(sorted, 1)) return 0;
  // The ordinary values may be all alike, and the outliers all different.
  return Math.min(typical, 4 * eighth(new Float64Array(common).sort(), 1));
}

function largestOf(elements: Elements): number {
  let largest = 0;
  for (const [first, block] of elements.blocks())
    for (const value of elements.read(first, block))
      if (Math.abs(value) > largest && Number.isFinite(value)) largest = Math.abs(value);
  return largest;
}

/**
 * A sum whose terms cancel is small, but its rounding errors have the size of the terms. The other values of its field
 * tell that size: those of the whole chunk or, where sizes change along the buffer, its neighbours.
 */
export class Scales {
  private readonly count: number;
  private largest?: number;
  private leastKnown?: number;
  private readonly whole: number[] = [];
  private readonly near: { first: number; scale: number }[] = [];

  constructor(private readonly elements: Elements) {
    this.count = elements.length / elements.layout.slots.length;
  }

  /** The smallest of the fields' scales. */
  get least(): number {
    this.leastKnown ??= this.elements.layout.slots.reduce(
      (least, _, at) => Math.min(least, this.ofField(at)),
      Infinity,
    );
    return this.leastKnown;
  }

  /** Whether a value's scale is at least `size`. */
  reach(index: number, size: number): boolean {
    if (size <= this.ofField(index % this.elements.layout.slots.length)) return true;
    // Most wrong values are far off, and need no look at their neighbours.
    this.largest ??= largestOf(this.elements);
    return size <= this.largest && size <= this.around(index);
  }

  private ofField(slot: number): number {
    this.whole[slot] ??= scaleOf(this.elements, slot, 0, this.count);
    return this.whole[slot];
  }

  private around(index: number): number {
    const width = this.elements.layout.slots.length;
    const slot = index % width;
    const count = Math.min(NEIGHBOURS, this.count);
    const first = Math.min(Math.floor(index / width / count) * count, this.count - count);
    if (this.near[slot]?.first !== first)
      this.near[slot] = { first, scale: scaleOf(this.elements, slot, first, count) };
    return this.near[slot].scale;
  }
}
