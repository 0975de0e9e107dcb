import { type SyntaxNode, textOf } from "../syntax/node.ts";
import { quote, refuse, unsupported } from "../syntax/refusal.ts";
import { LEVEL, primary } from "./code.ts";
import { PURE } from "./effects.ts";
import { BOOL, CHAR, DOUBLE, FLOAT, holds, INT, LONG, limitsOf, type Type, UINT, ULONG } from "./types.ts";
import type { Known, Value } from "./value.ts";

const SUFFIXES: Record<string, string> = { uint: "u", long: "L", ulong: "UL", float: "f" };
const ESCAPES: Record<string, number> = { 0: 0, a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27 };

const suffixed = (digits: string, { cl }: Type) => digits + (SUFFIXES[cl] ?? "");
const withPoint = (digits: string) => (/[.e]/i.test(digits) ? digits : `${digits}.0`);

function spellReal(value: number, type: Type): string {
  if (!Number.isFinite(value)) {
    return (type === DOUBLE ? "(double)" : "") + (Number.isNaN(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY");
  }
  let shortest = value;
  for (let digits = 9; type === FLOAT && digits > 0; digits--) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) shortest = rounded;
  }
  return suffixed(withPoint(Object.is(value, -0) ? "-0" : String(shortest)), type);
}

function spell(value: Known, type: Type): string {
  if (typeof value === "number") return spellReal(value, type);
  if (type === BOOL) return String(value !== 0n);
  // C has no negative literals, and the lowest value's opposite belongs to a wider type.
  if (type.signed && type.bits >= 32 && value === limitsOf(type)[0]) return type.bits === 32 ? "INT_MIN" : "LONG_MIN";
  return suffixed(String(value), type);
}

export function literal(known: Known, type: Type, text = spell(known, type)): Value {
  const level = /^[-(]/.test(text) ? LEVEL.unary : LEVEL.primary;
  return { type, text, level, effects: PURE, known, isConstant: true, isLiteral: true };
}

/** One of OpenCL C's own macros, whose value is known. */
export const macro = (name: string, known: Known, type: Type): Value => ({
  ...literal(known, type),
  ...primary(name),
  isLiteral: false,
});

/** The same literal with another integer type, in the same base. */
export const respelled = ({ text }: Value, known: Known, type: Type) =>
  typeof known === "bigint" && known >= 0n && text.startsWith("0x") ? hexadecimal(known, type) : literal(known, type);

const hexadecimal = (value: bigint, type: Type, digits = value.toString(16).toUpperCase()) =>
  literal(value, type, suffixed(`0x${digits}`, type));

function integerLiteral(node: SyntaxNode): Value {
  const written = textOf(node).replaceAll("_", "");
  const digits = written.replace(/[ul]+$/i, "");
  const value = BigInt(digits);
  const type = [INT, UINT, LONG, ULONG].find(
    (type) =>
      holds(type, [value, value]) && !(type.signed && /u/i.test(written)) && !(type.bits < 64 && /l/i.test(written)),
  );
  if (!type) refuse(node, `${quote(node)} is too large for any integer type`);
  if (/^0x/i.test(digits)) return hexadecimal(value, type, digits.slice(2));
  return /^0b/i.test(digits) ? hexadecimal(value, type) : literal(value, type);
}

function realLiteral(node: SyntaxNode): Value {
  const written = textOf(node).replaceAll("_", "");
  if (/m$/i.test(written)) unsupported(node, `The decimal ${quote(node)}`, "Use double or float.");
  const type = /f$/i.test(written) ? FLOAT : DOUBLE;
  const digits = written.replace(/[fd]$/i, "");
  const value = type === FLOAT ? Math.fround(Number(digits)) : Number(digits);
  if (!Number.isFinite(value)) refuse(node, `${quote(node)} is too large for ${type.name}`);
  return value === 0 ? literal(0, type) : literal(value, type, suffixed(withPoint(digits), type));
}

function characterLiteral(node: SyntaxNode): Value {
  const inner = textOf(node).slice(1, -1);
  if (/^\\[xuU]/.test(inner)) return literal(BigInt(`0x${inner.slice(2)}`), CHAR);
  const escaped = inner.startsWith("\\") ? ESCAPES[inner.slice(1)] : undefined;
  const code = BigInt(escaped ?? inner.charCodeAt(inner.length - 1));
  return /^[ -?A-~]$/.test(inner) ? literal(code, CHAR, textOf(node)) : literal(code, CHAR);
}

export function readLiteral(node: SyntaxNode): Value | undefined {
  if (node.type === "integer_literal") return integerLiteral(node);
  if (node.type === "real_literal") return realLiteral(node);
  if (node.type === "character_literal") return characterLiteral(node);
  return node.type === "boolean_literal" ? literal(BigInt(textOf(node) === "true"), BOOL) : undefined;
}

export const zeroOf = (type: Type) => literal(type.kind === "real" ? 0 : 0n, type);
