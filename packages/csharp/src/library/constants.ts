import { literal, macro } from "../values/literals.ts";
import { DOUBLE, FLOAT, INT, LONG, limitsOf, primitive, type Type, UINT, ULONG } from "../values/types.ts";
import type { Value } from "../values/value.ts";

const OPENCL = new Map<string, Value>();
const add = (name: string, known: bigint | number, type: Type) => OPENCL.set(name, macro(name, known, type));

const { E, LOG2E, LOG10E, LN2, LN10, PI, SQRT2, SQRT1_2 } = Math;
const MATHEMATICAL = { E, LOG2E, LOG10E, LN2, LN10, PI, PI_2: PI / 2, PI_4: PI / 4, SQRT2, SQRT1_2 };
for (const [name, value] of Object.entries({ ...MATHEMATICAL, "1_PI": 1 / PI, "2_PI": 2 / PI })) {
  add(`M_${name}`, value, DOUBLE);
  add(`M_${name}_F`, Math.fround(value), FLOAT);
}
const FLOATS = {
  FLT_MAX: 2 ** 128 - 2 ** 104,
  FLT_MIN: 2 ** -126,
  FLT_EPSILON: 2 ** -23,
  INFINITY: Infinity,
  NAN: NaN,
};
const DOUBLES = { DBL_MAX: Number.MAX_VALUE, DBL_MIN: 2 ** -1022, DBL_EPSILON: Number.EPSILON };
for (const [name, value] of Object.entries({ ...FLOATS, MAXFLOAT: FLOATS.FLT_MAX })) add(name, value, FLOAT);
for (const [name, value] of Object.entries(DOUBLES)) add(name, value, DOUBLE);
for (const type of [INT, UINT, LONG, ULONG]) {
  const [min, max] = limitsOf(type);
  add(`${type.name.toUpperCase()}_MAX`, max, type);
  if (type.signed) add(`${type.name.toUpperCase()}_MIN`, min, type);
}

/** Each driver gives these its own values. */
export const isFenceFlag = (name: string) => /^CLK_(LOCAL|GLOBAL)_MEM_FENCE$/.test(name);

export const openClConstant = (name: string) => OPENCL.get(name);

function realConstant(type: Type, name: string): Value | undefined {
  const largest = OPENCL.get(type === FLOAT ? "FLT_MAX" : "DBL_MAX");
  if (name === "MaxValue") return largest;
  if (name === "MinValue") return literal(-Number(largest?.known), type, `-${largest?.text}`);
  if (name === "Pi" || name === "E") return OPENCL.get(`M_${name.toUpperCase()}${type === FLOAT ? "_F" : ""}`);
  const known = new Map([
    ["Epsilon", type === FLOAT ? 2 ** -149 : Number.MIN_VALUE],
    ["NaN", NaN],
    ["PositiveInfinity", Infinity],
    ["NegativeInfinity", -Infinity],
    ["Tau", type === FLOAT ? Math.fround(2 * PI) : 2 * PI],
  ]).get(name);
  return known === undefined ? undefined : literal(known, type);
}

export const MATH_TYPES = new Map([
  ["Math", DOUBLE],
  ["MathF", FLOAT],
]);

/** Such as `Math.PI` and `int.MaxValue`. */
export function systemConstant(owner: string, name: string): Value | undefined {
  const math = MATH_TYPES.get(owner);
  if (math) return /^(PI|E|Tau)$/.test(name) ? realConstant(math, name.replace("PI", "Pi")) : undefined;
  const type = primitive(owner);
  if (type?.kind === "real") return realConstant(type, name);
  if (type?.kind !== "integer" || !/^M(in|ax)Value$/.test(name)) return undefined;
  const limit = limitsOf(type)[name === "MinValue" ? 0 : 1];
  const named = OPENCL.get(`${type.name}_${name.slice(0, 3)}`.toUpperCase());
  return named ?? literal(limit, type);
}
