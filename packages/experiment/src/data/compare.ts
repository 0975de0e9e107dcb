import type { Comparison, ScalarName, Tolerance } from "@clplay/protocol";
import type { Elements } from "./elements.ts";
import { slotAt } from "./layout.ts";
import { isFloat, isWide, type Scalar, scalars, toValue } from "./scalars.ts";
import { Scales } from "./scale.ts";

const SHOWN_MISMATCHES = 10;

export type Allowance = Tolerance & {
  /** A share of the typical size of a value's field. */
  ofScale?: number;
  floatsOnly?: boolean;
  /** The share of `rel` and `ofScale` that a double gets. */
  ofDoubles?: number;
};

/** What two right programs may differ by where the user has not said: floats by their rounding, integers by nothing. */
export const AGREEMENT: Allowance = { rel: 1e-5, ulp: 4, ofScale: 3e-5, floatsOnly: true };

/** Doubles that are made from floats differ between devices as floats do. On one device, such a gap is lost precision. */
export const ON_ONE_DEVICE: Allowance = { ...AGREEMENT, ofDoubles: 1e-5 };

/** A device may flush a float below this to 0. */
const LEAST_NORMAL: Partial<Record<ScalarName, number>> = { float: 2 ** -126, double: 2 ** -1022 };

const words = new DataView(new ArrayBuffer(8));

/** How many floats of their type lie from one to the other. Floats of one sign are in the order of their bits. */
function unitsApart(a: number, b: number, scalar: ScalarName): number {
  const place = (value: number): Scalar => {
    scalars[scalar].set(words, 0, Math.abs(value));
    if (scalar === "double") return words.getBigInt64(0, true) * (value < 0 ? -1n : 1n);
    return (scalar === "half" ? words.getUint16(0, true) : words.getUint32(0, true)) * Math.sign(value);
  };
  return distance(place(a), place(b));
}

const distance = (a: Scalar, b: Scalar) => Math.abs(typeof a === "bigint" ? Number(a - BigInt(b)) : a - Number(b));

/** The next place from `start` at which two blocks may differ by too much; their length if there is none. */
function nextSuspect(a: Float64Array, b: Float64Array, start: number, abs: number, rel: number, exactUpTo: number) {
  let at = start;
  for (; at < a.length; at++) {
    const value = a[at] as number;
    const wanted = b[at] as number;
    const size = Math.abs(wanted);
    const error = Math.abs(value - wanted);
    if (!(size <= exactUpTo && (error <= abs || error <= rel * size))) break;
  }
  return at;
}

/** Compares two buffers of one layout, a chunk at a time. A value passes if any of the tolerances allows it. */
export class Comparer {
  private mismatches = 0;
  private values = 0;
  private nans = 0;
  private readonly first: Comparison["first"] = [];
  private readonly forDoubles: Allowance;

  constructor(
    private readonly against: string,
    private readonly allowance: Allowance,
  ) {
    const { rel = 0, ofScale = 0, ofDoubles = 1 } = allowance;
    this.forDoubles = { ...allowance, rel: rel * ofDoubles, ofScale: ofScale * ofDoubles };
  }

  /** `onWrong` hears of every value that fails, by its index in the chunk. */
  add(actual: Elements, expected: Elements, firstElement: number, onWrong?: (index: number) => void): void {
    const { slots } = actual.layout;
    const isExact = this.allowance.floatsOnly && !slots.every(({ scalar }) => isFloat(scalar));
    const strictest = slots.some(({ scalar }) => scalar === "double") ? this.forDoubles : this.allowance;
    const { abs = 0, rel = 0, ofScale = 0 } = isExact ? {} : strictest;
    const scales = new Scales(expected);
    let slack = abs;
    this.values += actual.length;
    const hasWide = slots.some(({ scalar }) => isWide(scalar));
    const exactUpTo = hasWide ? 2 ** 52 : Number.MAX_VALUE;
    let room: Float64Array | undefined;
    for (const [first, block] of actual.blocks()) {
      room ??= new Float64Array(block.length);
      const [values, others] = [actual.read(first, block), expected.read(first, room.subarray(0, block.length))];
      const next = (start: number) => nextSuspect(values, others, start, slack, rel, exactUpTo);
      for (let at = next(0); at < block.length; at = next(at + 1)) {
        const value = hasWide ? actual.get(first + at) : (values[at] as number);
        const wanted = hasWide ? expected.get(first + at) : (others[at] as number);
        if (value === wanted) continue;
        if (Number.isNaN(value) && Number.isNaN(wanted)) {
          this.nans++;
          continue;
        }
        const { scalar } = slotAt(actual.layout, at);
        if (this.isRounding(value, wanted, scalar, scales, first + at)) {
          // Where there is one such value there are many, and the quick loop can pass them.
          if (slack === 0 && ofScale > 0) slack = ofScale * scales.least;
          continue;
        }
        if (this.isClose(value, wanted, scalar)) continue;
        onWrong?.(first + at);
        if (++this.mismatches > SHOWN_MISMATCHES) continue;
        const index = firstElement * slots.length + first + at;
        this.first.push({ index, actual: toValue(value), expected: toValue(wanted) });
      }
    }
  }

  private allowanceFor(scalar: ScalarName): Allowance {
    return scalar === "double" ? this.forDoubles : this.allowance;
  }

  private isRounding(value: Scalar, wanted: Scalar, scalar: ScalarName, scales: Scales, index: number): boolean {
    const { ofScale } = this.allowanceFor(scalar);
    if (!ofScale || !isFloat(scalar)) return false;
    const error = distance(value, wanted);
    return error < (LEAST_NORMAL[scalar] ?? 0) || scales.reach(index, error / ofScale);
  }

  private isClose(value: Scalar, wanted: Scalar, scalar: ScalarName): boolean {
    const { abs = 0, rel = 0, ulp = 0, floatsOnly } = this.allowanceFor(scalar);
    const floats = isFloat(scalar);
    const error = distance(value, wanted);
    if (!Number.isFinite(error)) return false;
    if (floatsOnly && !floats) return false;
    if (error <= abs || error <= rel * Math.abs(Number(wanted))) return true;
    return ulp > 0 && (floats ? unitsApart(Number(value), Number(wanted), scalar) : error) <= ulp;
  }

  get comparison(): Comparison {
    const { against, mismatches, first, nans, values } = this;
    return { ok: mismatches === 0, against, mismatches, first, ...(nans === values && { inconclusive: "nans" }) };
  }
}
