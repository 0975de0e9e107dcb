import type { Elements } from "./elements.ts";

const SAMPLES = 512;
/** How far one sample looks for a value that says something. */
const REACH = 256;
const NEIGHBOURS = 64;
const FEWEST_DIFFERENT = 8;
/** Between their first and third eighths, sizes with a bell curve differ by a factor of 3. */
const WIDEST_SPREAD = 16;

/** Sizes that span many magnitudes have no typical one. */
function typicalOf(sorted: Float64Array): number {
  const [low = 0, typical = 0] = [sorted[sorted.length >> 3], sorted[(3 * sorted.length) >> 3]];
  return typical <= WIDEST_SPREAD * low ? typical : 0;
}

/**
 * The typical size of one field in some elements, or 0 if it has none. It is a low quantile, which large values
 * cannot move. Zeros are left out, or a sparse output would have none.
 */
function scaleOf(elements: Elements, slot: number, first: number, count: number): number {
  const width = elements.layout.slots.length;
  const stretch = Math.ceil(count / SAMPLES);
  const sizes: number[] = [];
  for (let start = 0; start < count; start += stretch) {
    for (let at = start; at < Math.min(count, start + Math.min(stretch, REACH)); at++) {
      const size = Math.abs(Number(elements.get((first + at) * width + slot)));
      if (size === 0 || !Number.isFinite(size) || size === sizes.at(-1)) continue;
      sizes.push(size);
      break;
    }
  }
  const sorted = Float64Array.from(sizes).sort();
  // Sentinels can be most of the values, but only a few of the different ones.
  const different = sorted.filter((size, at) => size !== sorted[at - 1]);
  return different.length < Math.min(FEWEST_DIFFERENT, count) ? 0 : Math.min(typicalOf(sorted), typicalOf(different));
}

/**
 * A sum whose terms cancel is small, but its rounding errors have the size of the terms. The other values of its field
 * tell that size: those of the whole chunk or, where sizes change along the buffer, its neighbours.
 */
export class Scales {
  private readonly count: number;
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
    return size <= this.ofField(index % this.elements.layout.slots.length) || size <= this.around(index);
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
