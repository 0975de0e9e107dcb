import type { Comparison, Stats, Tolerance } from "@clplay/protocol";
import { describeIndex, type Elements, slotAt } from "./layout.ts";
import { formatScalar, isFloat, type Scalar, scalars, toValue } from "./scalars.ts";

const SHOWN_MISMATCHES = 10;

export type Allowance = Tolerance & { floatsOnly?: boolean };

/** What two right programs may differ by where the user has not said: floats by their rounding, integers by nothing. */
export function agreement({ min, max }: Stats): Allowance {
  const largest = Math.max(0, ...[min, max].filter((value) => typeof value === "number").map(Math.abs));
  return { rel: 1e-5, abs: 1e-6 * largest, ulp: 4, floatsOnly: true };
}

/** A float's place among all floats of its type, so that a difference counts units in the last place. */
function ordinal(elements: Elements, index: number): bigint {
  const { size } = scalars[slotAt(elements.layout, index).scalar];
  const start = elements.offsetOf(index);
  let bits = 0n;
  for (let byte = size - 1; byte >= 0; byte--) bits = (bits << 8n) | BigInt(elements.bytes[start + byte] ?? 0);
  const sign = 1n << BigInt(size * 8 - 1);
  return bits & sign ? sign - bits : bits;
}

const distance = (a: Scalar, b: Scalar) => Math.abs(typeof a === "bigint" ? Number(a - BigInt(b)) : a - Number(b));

/** Compares two buffers of one layout, a chunk at a time. A value passes if any of the tolerances allows it. */
export class Comparer {
  private mismatches = 0;
  private readonly first: Comparison["first"] = [];

  constructor(
    private readonly against: string,
    private readonly allowance: Allowance,
  ) {}

  add(actual: Elements, expected: Elements, firstElement: number): void {
    const [denseActual, denseExpected] = [actual.dense, expected.dense];
    for (let at = 0; at < actual.length; at++) {
      const value = denseActual ? (denseActual[at] as number) : actual.get(at);
      const wanted = denseExpected ? (denseExpected[at] as number) : expected.get(at);
      if (value === wanted || this.isClose(value, wanted, actual, expected, at)) continue;
      if (++this.mismatches > SHOWN_MISMATCHES) continue;
      this.first.push({
        index: firstElement * actual.layout.slots.length + at,
        actual: toValue(value),
        expected: toValue(wanted),
      });
    }
  }

  private isClose(value: Scalar, wanted: Scalar, actual: Elements, expected: Elements, at: number): boolean {
    const { abs = 0, rel = 0, ulp = 0, floatsOnly } = this.allowance;
    const floats = isFloat(slotAt(actual.layout, at).scalar);
    const error = distance(value, wanted);
    if (!Number.isFinite(error)) return Number.isNaN(value) && Number.isNaN(wanted);
    if (floatsOnly && !floats) return false;
    if (error <= abs || error <= rel * Math.abs(Number(wanted))) return true;
    return ulp > 0 && (floats ? distance(ordinal(actual, at), ordinal(expected, at)) : error) <= ulp;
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
