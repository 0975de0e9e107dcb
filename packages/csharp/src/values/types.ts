/** Each type exists once, so types compare with `===`. */
export interface Type {
  kind: "integer" | "real" | "bool" | "enum" | "array" | "void";
  /** Its name in C#. */
  name: string;
  /** Its name in OpenCL C; for an array, that of its elements. */
  cl: string;
  bits: number;
  signed: boolean;
  /** An array's elements, or the integer beneath an enum. */
  inner?: Type;
}

export type Range = readonly [min: bigint, max: bigint];

const byName = new Map<string, Type>();

function define(kind: Type["kind"], name: string, system: string, cl: string, bits: number): Type {
  const type = { kind, name, cl, bits, signed: kind !== "bool" && !cl.startsWith("u") };
  byName.set(name, type).set(system, type);
  return type;
}

const SBYTE = define("integer", "sbyte", "SByte", "char", 8);
const BYTE = define("integer", "byte", "Byte", "uchar", 8);
const SHORT = define("integer", "short", "Int16", "short", 16);
const USHORT = define("integer", "ushort", "UInt16", "ushort", 16);
export const CHAR = define("integer", "char", "Char", "ushort", 16);
export const INT = define("integer", "int", "Int32", "int", 32);
export const UINT = define("integer", "uint", "UInt32", "uint", 32);
export const LONG = define("integer", "long", "Int64", "long", 64);
export const ULONG = define("integer", "ulong", "UInt64", "ulong", 64);
export const FLOAT = define("real", "float", "Single", "float", 32);
export const DOUBLE = define("real", "double", "Double", "double", 64);
export const BOOL = define("bool", "bool", "Boolean", "bool", 1);
export const VOID = define("void", "void", "Void", "void", 0);

export const NUMBERS = [SBYTE, BYTE, SHORT, USHORT, INT, UINT, LONG, ULONG, FLOAT, DOUBLE];

/** By keyword, or by its name in `System`. */
export const primitive = (name: string) => byName.get(name);

const arrays = new WeakMap<Type, Type>();

export function arrayOf(inner: Type): Type {
  const array = arrays.get(inner) ?? { ...inner, kind: "array", name: `${inner.name}[]`, inner };
  arrays.set(inner, array);
  return array;
}

export const isNumber = ({ kind }: Type) => kind === "integer" || kind === "real";

export const underlying = (type: Type) => (type.kind === "enum" && type.inner) || type;

export const unsignedOf = ({ bits }: Type) => (bits === 64 ? ULONG : UINT);

/** OpenCL leaves the size of `bool` open, and so bans it where the host writes. C#'s has one byte. */
export const sharedName = ({ cl }: Type) => (cl === "bool" ? "uchar" : cl);

export function limitsOf({ bits, signed }: Type): Range {
  const size = 1n << BigInt(bits);
  return signed ? [-size / 2n, size / 2n - 1n] : [0n, size - 1n];
}

export function holds(type: Type, [min, max]: Range): boolean {
  const [lowest, highest] = limitsOf(type);
  return lowest <= min && max <= highest;
}

export const wrap = (value: bigint, { bits, signed }: Type) =>
  signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);

/** Whether C# converts every value of one type to the other without a cast. */
export function widens(from: Type, to: Type): boolean {
  if (from === to) return true;
  if (!isNumber(from) || !isNumber(to) || to === CHAR) return false;
  if (to.kind === "real") return from.kind === "integer" || to === DOUBLE;
  return from.kind === "integer" && holds(to, limitsOf(from));
}
