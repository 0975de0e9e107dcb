import type { Code } from "./code.ts";
import { type Effects, merge } from "./effects.ts";
import { limitsOf, type Range, sharedName, type Type } from "./types.ts";

export type Space = "global" | "constant" | "private";

/** Integers, enums and bools are bigints. */
export type Known = bigint | number;

/** A translated expression. Its code has its C# type, except that C may hold one narrower than `int` in an `int`. */
export interface Value extends Code {
  type: Type;
  effects: Effects;
  known?: Known;
  /** Whether C# counts it as a constant, which changes what it converts to. A static field is known, but no constant. */
  isConstant?: boolean;
  isLiteral?: boolean;
  /** Bounds that are tighter than its type's. */
  range?: Range;
  /** The alternatives of `?:` or `switch`, which can convert one by one where the whole cannot. */
  branches?: Value[];
  /** Arithmetic that wraps around: the same before its cast back to signed, and as C# spelled it. */
  wrapping?: { unsigned?: Code; plain: Code };
  /** Where an array lies, and a table's length. */
  space?: Space;
  length?: number;
}

/** A value computed from others. */
export const derived = (type: Type, { text, level }: Code, ...operands: Value[]): Value => ({
  type,
  text,
  level,
  effects: merge(...operands.map(({ effects }) => effects)),
});

export const rangeOf = ({ known, range, type }: Value): Range =>
  typeof known === "bigint" ? [known, known] : (range ?? limitsOf(type));

export function enclose(numbers: bigint[]): Range {
  const sorted = numbers.toSorted((a, b) => Number(a - b));
  return [sorted[0] ?? 0n, sorted.at(-1) ?? 0n];
}

export function declarator({ type, space }: Pick<Value, "type" | "space">, name: string): string {
  if (type.kind !== "array") return `${type.cl} ${name}`;
  return space === "private" ? `${type.cl} *${name}` : `${space} ${sharedName(type)} *${name}`;
}
