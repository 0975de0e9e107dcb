import type { Range } from "./types.ts";
import { enclose, type Known } from "./value.ts";

export function compareKnown(a: Known, operator: string, b: Known): bigint {
  const results: Record<string, boolean> = {
    "==": a === b,
    "!=": a !== b,
    "<": a < b,
    "<=": a <= b,
    ">": a > b,
    ">=": a >= b,
  };
  return BigInt(results[operator] ?? false);
}

export function foldReals(a: number, operator: string, b: number): number | undefined {
  return { "+": a + b, "-": a - b, "*": a * b, "/": a / b, "%": a % b }[operator];
}

/** The exact result, before it wraps around. */
export function foldIntegers(a: bigint, operator: string, b: bigint): bigint {
  if (operator === "/") return a / b;
  if (operator === "%") return a % b;
  if (operator === "<<") return a << b;
  if (operator === ">>") return a >> b;
  return { "+": a + b, "-": a - b, "*": a * b, "&": a & b, "|": a | b }[operator] ?? a ^ b;
}

/** Bounds of the exact result, where they are easy to tell. */
export function foldRanges(left: Range, operator: string, right: Range): Range | undefined {
  const corners = () => enclose(left.flatMap((a) => right.map((b) => foldIntegers(a, operator, b))));
  const [[leftMin, leftMax], [rightMin, rightMax]] = [left, right];
  switch (operator) {
    case "/":
      return rightMin > 0n ? corners() : enclose([...left, -leftMin, -leftMax]);
    case "%": {
      const largest = enclose([-rightMin, rightMax, 1n])[1] - 1n;
      return [leftMin < 0n ? -largest : 0n, largest];
    }
    case "&": {
      const masks = [left, right].filter(([min]) => min >= 0n).map(([, max]) => max);
      return masks.length > 0 ? [0n, enclose(masks)[0]] : undefined;
    }
    case "|":
    case "^":
      return leftMin >= 0n && rightMin >= 0n ? [0n, leftMax + rightMax] : undefined;
    default:
      return corners();
  }
}
