import type { Comparison, ScalarName, Stats, Tolerance } from "@clplay/protocol";
import type { Elements } from "./elements.ts";
import { describeIndex, slotAt } from "./layout.ts";
import { isFloat, isWide, type Scalar, scalars, toValue } from "./scalars.ts";
import { formatScalar } from "./text.ts";

const SHOWN_MISMATCHES = 10;

export type Allowance = Tolerance & { floatsOnly?: boolean };

/** What two right programs may differ by where the user has not said: floats by their rounding, integers by nothing. */
export function agreement({ min, max }: Stats): Allowance {
  const largest = Math.max(0, ...[min, max].filter((value) => typeof value === "number").map(Math.abs));
  return { rel: 1e-5, abs: 1e-6 * largest, ulp: 4, floatsOnly: true };
}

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
  private readonly first: Comparison["first"] = [];

  constructor(
    private readonly against: string,
    private readonly allowance: Allowance,
  ) {}

  add(actual: Elements, expected: Elements, firstElement: number): void {
    const { slots } = actual.layout;
    const isExact = this.allowance.floatsOnly && !slots.every(({ scalar }) => isFloat(scalar));
    const { abs = 0, rel = 0 } = isExact ? {} : this.allowance;
    const hasWide = slots.some(({ scalar }) => isWide(scalar));
    const exactUpTo = hasWide ? 2 ** 52 : Number.MAX_VALUE;
    let room: Float64Array | undefined;
    for (const [first, block] of actual.blocks()) {
      room ??= new Float64Array(block.length);
      const [values, others] = [actual.read(first, block), expected.read(first, room.subarray(0, block.length))];
      const next = (start: number) => nextSuspect(values, others, start, abs, rel, exactUpTo);
      for (let at = next(0); at < block.length; at = next(at + 1)) {
        const value = hasWide ? actual.get(first + at) : (values[at] as number);
        const wanted = hasWide ? expected.get(first + at) : (others[at] as number);
        if (value === wanted || this.isClose(value, wanted, slotAt(actual.layout, at).scalar)) continue;
        if (++this.mismatches > SHOWN_MISMATCHES) continue;
        const index = firstElement * slots.length + first + at;
        this.first.push({ index, actual: toValue(value), expected: toValue(wanted) });
      }
    }
  }

  private isClose(value: Scalar, wanted: Scalar, scalar: ScalarName): boolean {
    const { abs = 0, rel = 0, ulp = 0, floatsOnly } = this.allowance;
    const floats = isFloat(scalar);
    const error = distance(value, wanted);
    if (!Number.isFinite(error)) return Number.isNaN(value) && Number.isNaN(wanted);
    if (floatsOnly && !floats) return false;
    if (error <= abs || error <= rel * Math.abs(Number(wanted))) return true;
    return ulp > 0 && (floats ? unitsApart(Number(value), Number(wanted), scalar) : error) <= ulp;
  }

  get comparison(): Comparison {
    return { ok: this.mismatches === 0, against: this.against, mismatches: this.mismatches, first: this.first };
  }
}

export function describeMismatch(
  name: string,
  layout: Elements["layout"],
  { against, mismatches, first }: Comparison,
): string {
  const [mismatch] = first;
  if (!mismatch) return `${name} cannot be compared with ${against}: their types or sizes differ.`;
  const shown = (value: Comparison["first"][number]["actual"]) =>
    formatScalar(value, slotAt(layout, mismatch.index).scalar);
  const count = mismatches === 1 ? "1 value" : `${mismatches} values`;
  return `${name} differs from ${against} in ${count}. The first is ${describeIndex(name, layout, mismatch.index)}: ${shown(mismatch.actual)}, expected ${shown(mismatch.expected)}.`;
}
