import { type Code, called, castTo, infix, prefixed } from "./code.ts";
import { convert, leaveToC } from "./convert.ts";
import { foldIntegers, foldRanges, foldReals } from "./fold.ts";
import { literal } from "./literals.ts";
import { FLOAT, holds, INT, type Range, type Type, unsignedOf, wrap } from "./types.ts";
import { derived, type Known, rangeOf, type Value } from "./value.ts";

/** `update` is the right side with which C's compound assignment gives the same result. */
export type Operation = Value & { update?: Code };

export function withKnown(value: Value, known: Known | undefined, ...operands: Value[]): Value {
  return { ...value, known, isConstant: known !== undefined && operands.every(({ isConstant }) => isConstant) };
}

/** For a result whose spelling as an operation would be undefined in C, or draw a warning. */
const asLiteral = (known: Known, type: Type, ...operands: Value[]) =>
  withKnown(literal(known, type), known, ...operands);

/** Brings two operands to a type. One that has it is enough for C to convert the other. */
export function balance(left: Value, right: Value, type: Type): [Value, Value] {
  if (type === INT || left.type === type || right.type === type) return [leaveToC(left, type), leaveToC(right, type)];
  return [convert(left, type), leaveToC(right, type)];
}

export function realOperation(left: Value, operator: string, right: Value, type: Type): Operation {
  const [a, b] = operator === "%" ? [convert(left, type), convert(right, type)] : balance(left, right, type);
  const exact = typeof a.known === "number" && typeof b.known === "number" && foldReals(a.known, operator, b.known);
  const known = typeof exact !== "number" ? undefined : type === FLOAT ? Math.fround(exact) : exact;
  if (known !== undefined && (operator === "%" || !Number.isFinite(known))) return asLiteral(known, type, a, b);
  if (operator === "%") return derived(type, called("fmod", [a, b]), a, b);
  return { ...withKnown(derived(type, infix(a, operator, b), a, b), known, a, b), update: b };
}

const plainOf = (value: Value, otherwise: Code) =>
  value.wrapping?.plain && value.type === INT ? value.wrapping.plain : otherwise;

/** Signed overflow wraps around in C#, but a C compiler may assume that it never happens. Unsigned overflow wraps in both. */
function wrappingOperation(left: Value, operator: string, right: Value, type: Type): Operation {
  const asUnsigned = (value: Value) => convert(value, unsignedOf(type));
  const ready = (value: Value) => (value.type === type ? value.wrapping?.unsigned : undefined);
  const isPositiveLiteral = right.isLiteral && rangeOf(right)[0] >= 0n;
  const second = ready(right) ?? (isPositiveLiteral && !ready(left) ? asUnsigned(right) : undefined);
  const unsigned = infix(ready(left) ?? (second ? left : asUnsigned(left)), operator, second ?? right);
  const [a, b] = balance(left, right, type);
  const plain = infix(type === INT ? plainOf(left, a) : a, operator, type === INT ? plainOf(right, b) : b);
  const result = derived(type, castTo(type, unsigned), left, right);
  return { ...result, wrapping: { unsigned, plain }, update: asUnsigned(right) };
}

const within = (type: Type, range: Range | undefined) => (range && holds(type, range) ? range : undefined);

export function integerOperation(left: Value, operator: string, right: Value, type: Type): Operation {
  const [a, b] = balance(left, right, type);
  const result = derived(type, infix(a, operator, b), a, b);
  if (typeof a.known === "bigint" && typeof b.known === "bigint") {
    const exact = foldIntegers(a.known, operator, b.known);
    const looksLikePower = operator === "^" && a.isLiteral && b.isLiteral;
    if (looksLikePower || (type.signed && exact !== wrap(exact, type))) return asLiteral(wrap(exact, type), type, a, b);
    return withKnown(result, wrap(exact, type), a, b);
  }
  const range = within(type, foldRanges(rangeOf(a), operator, rangeOf(b)));
  if (!range && type.signed && "+-*".includes(operator)) return wrappingOperation(left, operator, right, type);
  return { ...result, range, update: b };
}

/** OpenCL C, unlike C, takes the count modulo the width as C# does, and defines shifts into the sign bit. */
export function shift(left: Value, operator: string, right: Value, type: Type): Operation {
  if (operator === ">>>") {
    const unsigned = unsignedOf(type);
    return { ...convert(shift(convert(left, unsigned), ">>", right, unsigned), type), update: undefined };
  }
  const mask = BigInt(type.bits - 1);
  const bits = typeof right.known === "bigint" ? right.known & mask : undefined;
  const count = bits === undefined || bits === right.known ? right : asLiteral(bits, INT, right);
  const result = derived(type, infix(left, operator, count), left, count);
  if (typeof left.known === "bigint" && bits !== undefined) {
    const exact = foldIntegers(left.known, operator, bits);
    return withKnown(result, wrap(exact, type), left, count);
  }
  const range = within(type, foldRanges(rangeOf(left), operator, bits === undefined ? [0n, mask] : [bits, bits]));
  return { ...result, range, update: count };
}

export function negation(operand: Value, type: Type): Value {
  const value = type === INT ? leaveToC(operand, type) : convert(operand, type);
  const result = derived(type, prefixed("-", value), value);
  if (typeof value.known === "number") return { ...withKnown(result, -value.known, value), isLiteral: value.isLiteral };
  if (type.kind === "real") return result;
  const [min, max] = rangeOf(value);
  const range = within(type, [-max, -min]);
  if (value.known !== undefined) {
    return range && !value.isLiteral ? withKnown(result, -min, value) : asLiteral(wrap(-min, type), type, value);
  }
  if (range) return { ...result, range };
  const unsigned = prefixed("-", convert(operand, unsignedOf(type)));
  return { ...derived(type, castTo(type, unsigned), value), wrapping: { unsigned, plain: result } };
}
