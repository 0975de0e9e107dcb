import type { Span } from "../syntax/node.ts";
import { quote, refuse } from "../syntax/refusal.ts";
import { called, castTo } from "./code.ts";
import { respelled } from "./literals.ts";
import {
  CHAR,
  DOUBLE,
  FLOAT,
  holds,
  INT,
  isNumber,
  LONG,
  limitsOf,
  type Type,
  UINT,
  ULONG,
  underlying,
  widens,
  wrap,
} from "./types.ts";
import { derived, type Known, rangeOf, type Value } from "./value.ts";

/** Whether C# converts a value with no cast, for its type's sake or because it is a constant that fits. */
export function convertsDirectly({ type, known, isConstant }: Value, to: Type): boolean {
  if (widens(type, to)) return true;
  if (!isConstant || typeof known !== "bigint" || type.kind !== "integer") return false;
  if (to.kind === "enum") return known === 0n;
  const mayNarrow = to.kind === "integer" && to !== CHAR && (type === INT || (type === LONG && to === ULONG));
  return mayNarrow && holds(to, [known, known]);
}

export const converts = (value: Value, to: Type): boolean =>
  convertsDirectly(value, to) || !!value.branches?.every((branch) => converts(branch, to));

/** The type in which C# computes an operator on these numbers. */
export const promotion = (...operands: Value[]) =>
  [INT, UINT, LONG, ULONG, FLOAT, DOUBLE]
    .filter(({ kind }) => kind === "integer" || operands.some(({ type }) => type.kind === "real"))
    .find((type) => operands.every((operand) => convertsDirectly(operand, type)));

/** Going through a double would round twice, so the bits that it would drop are first gathered into one. */
function integerToFloat(value: bigint): number {
  const size = value < 0n ? -value : value;
  const kept = size < 2n ** 53n || size % 2048n === 0n ? size : (size & ~2047n) | 2048n;
  return Math.fround(Number(value < 0n ? -kept : kept));
}

function convertKnown(known: Known, to: Type): Known | undefined {
  if (to === DOUBLE) return Number(known);
  if (to === FLOAT) return typeof known === "bigint" ? integerToFloat(known) : Math.fround(known);
  if (typeof known === "bigint") return wrap(known, to);
  const whole = Number.isFinite(known) ? BigInt(Math.trunc(known)) : undefined;
  return whole !== undefined && holds(to, [whole, whole]) ? whole : undefined;
}

/** Does what a C# cast does. */
export function convert(value: Value, to: Type): Value {
  const { type: from, isConstant } = value;
  if (from === to) return value;
  const known = value.known === undefined ? undefined : convertKnown(value.known, to);
  if (value.isLiteral && known !== undefined) return { ...respelled(value, known, to), isConstant };
  const facts = { known, isConstant: isConstant && known !== undefined };
  if (to.kind === "real") return { ...derived(to, castTo(to, value), value), ...facts };
  if (from.kind === "real" && known === undefined) {
    // Out of range, C's cast is undefined. .NET saturates, to 32 bits at least, and then narrows.
    const wide = to.bits < 32 ? INT : to;
    return convert(derived(wide, called(`convert_${wide.cl}_sat`, [value]), value), to);
  }
  const range = from.kind !== "real" && holds(to, rangeOf(value)) ? rangeOf(value) : limitsOf(to);
  const unsigned = !to.signed && to.bits === from.bits ? value.wrapping?.unsigned : undefined;
  const code = from.cl === to.cl ? value : (unsigned ?? castTo(to, value));
  return { ...derived(to, code, value), ...facts, range };
}

/** For a place where C converts by itself, as C# does. Compilers warn of a constant that this rounds. */
export function leaveToC(value: Value, to: Type): Value {
  const converted = convert(value, to);
  const isRounded = typeof value.known === "bigint" && BigInt(converted.known ?? 0) !== value.known;
  if (isRounded || (value.branches && to.kind === "real") || (value.isLiteral && to.kind === "real")) return converted;
  return { ...converted, text: value.text, level: value.level };
}

export function requireConversion(value: Value, to: Type, at: Span): Value {
  if (converts(value, to)) return value;
  const hint = isNumber(underlying(value.type)) && isNumber(underlying(to)) ? `Cast it with (${to.name}).` : undefined;
  refuse(at, `${quote(at)} has the type ${value.type.name}, which does not convert to ${to.name}`, hint);
}

/** Converts what is assigned, passed or returned. */
export const implicitly = (value: Value, to: Type, at: Span) => leaveToC(requireConversion(value, to, at), to);

export function explicitly(value: Value, to: Type, at: Span): Value {
  if (value.type !== to && !(isNumber(underlying(value.type)) && isNumber(underlying(to)))) {
    refuse(at, `${value.type.name} cannot be cast to ${to.name}`);
  }
  const converted = convert(value, to);
  if (value.isConstant && !converted.isConstant) refuse(at, `${quote(at)} is outside the range of ${to.name}`);
  return { ...converted, branches: undefined };
}
