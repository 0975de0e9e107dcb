import type { Stats } from "@clplay/protocol";
import type { Elements } from "./elements.ts";
import { isWide, type Scalar, toValue } from "./scalars.ts";

function summaryOf(numbers: Float64Array) {
  let min = Infinity;
  let max = -Infinity;
  let sum = 0;
  let nans = 0;
  for (let at = 0; at < numbers.length; at++) {
    const value = numbers[at] as number;
    if (Number.isNaN(value)) nans++;
    else sum += value;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return { min, max, sum, nans };
}

function finiteEndsOf(numbers: Float64Array) {
  let min = Infinity;
  let max = -Infinity;
  for (let at = 0; at < numbers.length; at++) {
    const value = numbers[at] as number;
    if (value < min && value > -Infinity) min = value;
    if (value > max && value < Infinity) max = value;
  }
  return { min, max };
}

/** Over all flat values. NaNs are counted and otherwise left out. */
export class StatsCollector {
  private min: Scalar = Infinity;
  private max: Scalar = -Infinity;
  private sum = 0;
  private count = 0;
  private nans = 0;
  private finite = { min: Infinity, max: -Infinity };

  add(elements: Elements): void {
    this.count += elements.length;
    const hasWide = elements.layout.slots.some(({ scalar }) => isWide(scalar));
    for (const [first, numbers] of elements.blocks()) {
      const { min, max, sum, nans } = summaryOf(elements.read(first, numbers));
      this.sum += sum;
      this.nans += nans;
      const ends = min === -Infinity || max === Infinity ? finiteEndsOf(numbers) : { min, max };
      this.finite = { min: Math.min(this.finite.min, ends.min), max: Math.max(this.finite.max, ends.max) };
      for (const extreme of nans < numbers.length ? [min, max] : []) {
        if (!hasWide) this.include(extreme);
        else if (Number.isSafeInteger(extreme)) this.include(elements.get(first + numbers.indexOf(extreme)));
        else {
          // Several 64-bit integers can round to one double.
          for (let at = numbers.indexOf(extreme); at >= 0; at = numbers.indexOf(extreme, at + 1))
            this.include(elements.get(first + at));
        }
      }
    }
  }

  private include(value: Scalar): void {
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
  }

  get stats(): Stats {
    const { min, max, sum, count, nans, finite } = this;
    if (count === nans) return { min: "nan", max: "nan", mean: "nan", nans };
    const isMixed = (min === -Infinity || max === Infinity) && finite.min <= finite.max;
    const mean = toValue(sum / (count - nans));
    return { min: toValue(min), max: toValue(max), mean, nans, ...(isMixed && { finite }) };
  }
}

/** The least and the greatest value of each slot in each of some equal runs of elements, so that a plot loses no spike. */
export class Envelope {
  readonly values: Float64Array;

  constructor(
    private readonly width: number,
    private readonly count: number,
    private readonly buckets: number,
  ) {
    this.values = new Float64Array(buckets * width * 2).map((_, at) => (at % 2 === 0 ? Infinity : -Infinity));
  }

  add(elements: Elements, firstElement: number): void {
    for (const [first, numbers] of elements.blocks())
      this.addNumbers(elements.read(first, numbers), firstElement + first / this.width);
  }

  private addNumbers(numbers: Float64Array, firstElement: number): void {
    const { width, count, buckets, values } = this;
    const length = numbers.length / width;
    for (let start = 0; start < length; ) {
      const bucket = Math.floor(((firstElement + start) * buckets) / count);
      const end = Math.min(length, Math.ceil(((bucket + 1) * count) / buckets) - firstElement);
      for (let slot = 0; slot < width; slot++) {
        const out = (bucket * width + slot) * 2;
        let least = values[out] as number;
        let greatest = values[out + 1] as number;
        for (let at = start * width + slot; at < end * width; at += width) {
          const value = numbers[at] as number;
          if (value < least) least = value;
          if (value > greatest) greatest = value;
        }
        values[out] = least;
        values[out + 1] = greatest;
      }
      start = end;
    }
  }
}
