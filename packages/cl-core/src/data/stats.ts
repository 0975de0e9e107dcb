import type { Stats } from "@clplay/protocol";
import type { Elements } from "./layout.ts";
import { type Scalar, toValue } from "./scalars.ts";

/** Over all flat values. NaNs are counted and otherwise left out. */
export class StatsCollector {
  private min: Scalar = Infinity;
  private max: Scalar = -Infinity;
  private sum = 0;
  private count = 0;
  private nans = 0;

  add(elements: Elements): void {
    this.count += elements.length;
    if (elements.dense) {
      this.addNumbers(elements.dense);
      return;
    }
    for (let at = 0; at < elements.length; at++) {
      const value = elements.get(at);
      if (Number.isNaN(value)) this.nans++;
      else this.sum += Number(value);
      if (value < this.min) this.min = value;
      if (value > this.max) this.max = value;
    }
  }

  private addNumbers(numbers: ArrayLike<number>): void {
    let min = Number(this.min);
    let max = Number(this.max);
    let sum = 0;
    for (let at = 0; at < numbers.length; at++) {
      const value = numbers[at] as number;
      if (Number.isNaN(value)) this.nans++;
      else sum += value;
      if (value < min) min = value;
      if (value > max) max = value;
    }
    Object.assign(this, { min, max, sum: this.sum + sum });
  }

  get stats(): Stats {
    const { min, max, sum, count, nans } = this;
    return count === nans
      ? { min: "nan", max: "nan", mean: "nan", nans }
      : { min: toValue(min), max: toValue(max), mean: toValue(sum / (count - nans)), nans };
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
    const { width, count, buckets, values } = this;
    const numbers = elements.numbers();
    for (let element = 0; element * width < numbers.length; element++) {
      let out = Math.floor(((firstElement + element) * buckets) / count) * width * 2;
      for (let at = element * width; at < (element + 1) * width; at++, out += 2) {
        const value = numbers[at] as number;
        if (value < (values[out] as number)) values[out] = value;
        if (value > (values[out + 1] as number)) values[out + 1] = value;
      }
    }
  }
}
