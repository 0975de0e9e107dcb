import { BOOL, DOUBLE, FLOAT, INT, LONG, NUMBERS, primitive, type Type, UINT, ULONG } from "../values/types.ts";
import { MATH_TYPES } from "./constants.ts";

/** One overload of a .NET method. */
export interface SystemMethod {
  parameters: { name: string; type: Type }[];
  result: Type;
  /** The built-in to call or, with a body, what to name a function of our own. */
  name: string;
  body?: string[];
  /** The built-in gives another type of the same value. */
  needsCast?: boolean;
}

/** Members with an exact counterpart, by .NET's names for their parameters. */
const COUNTERPARTS: Record<string, string> = {
  d: "Acos Acosh Asin Asinh Atan Atanh Cbrt Cos Exp Floor Log Log10 Sqrt Truncate:trunc",
  a: "Ceiling:ceil Round:rint Sin Tan",
  value: "Cosh Sinh Tanh",
  x: "Log2",
  "y x": "Atan2",
  "x y": "CopySign IEEERemainder:remainder Pow",
  "x y z": "FusedMultiplyAdd:fma",
};

export const ROUNDING_MODES = new Map([
  ["ToEven", "rint"],
  ["AwayFromZero", "round"],
  ["ToZero", "trunc"],
  ["ToNegativeInfinity", "floor"],
  ["ToPositiveInfinity", "ceil"],
]);

const METHODS = new Map<string, SystemMethod[]>();

function add(member: string, names: string, type: Type, method: Partial<SystemMethod> & { name: string }): void {
  const parameters = names.split(" ").map((name) => ({ name, type: name === "n" ? INT : type }));
  METHODS.set(member, [...(METHODS.get(member) ?? []), { parameters, result: type, ...method }]);
}

const own = (name: string, { cl }: Type, ...body: string[]) => ({ name: `${name}_${cl}`, body });

/** OpenCL's `fmin` and `fmax` drop a NaN and may ignore the sign of zero, and its `sign` gives a float. */
function addComparisons(owner: string, type: Type): void {
  const isReal = type.kind === "real";
  const pair = owner === "Math" ? "val1 val2" : "x y";
  const [a, b] = pair.split(" ");
  for (const [member, operator, zero] of [
    ["Min", "<", ""],
    ["Max", ">", "!"],
  ] as const) {
    const test = `isnan(${a}) || ${a} ${operator} ${b} || (${a} == ${b} && ${zero}signbit(${a}))`;
    const name = member.toLowerCase();
    add(`${owner}.${member}`, pair, type, isReal ? own(name, type, `return ${test} ? ${a} : ${b};`) : { name });
  }
  const clamp = own("clamp", type, "return value < min ? min : value > max ? max : value;");
  if (owner === "Math") add("Math.Clamp", "value min max", type, isReal ? clamp : { name: "clamp" });
  if (!type.signed) return;
  const value = owner === "Math" ? "value" : "x";
  add(`${owner}.Abs`, value, type, isReal ? { name: "fabs" } : { name: "abs", needsCast: true });
  add(`${owner}.Sign`, value, type, { ...own("sign", type, `return (${value} > 0) - (${value} < 0);`), result: INT });
}

for (const [owner, type] of MATH_TYPES) {
  for (const [names, members] of Object.entries(COUNTERPARTS)) {
    for (const [member = "", name = member.toLowerCase()] of members.split(" ").map((entry) => entry.split(":"))) {
      add(`${owner}.${member}`, owner === "MathF" && !names.includes(" ") ? "x" : names, type, { name });
    }
  }
  const [x, base] = owner === "Math" ? ["a", "newBase"] : ["x", "y"];
  const undefinedBase = `if (${base} == 1 || (${x} != 1 && (${base} == 0 || ${base} == INFINITY))) return NAN;`;
  add(`${owner}.Log`, `${x} ${base}`, type, own("log_base", type, undefinedBase, `return log(${x}) / log(${base});`));
  add(`${owner}.ScaleB`, "x n", type, { name: "ldexp" });
  add(`${owner}.BitIncrement`, "x", type, own("next_up", type, `return nextafter(x, (${type.cl})INFINITY);`));
  add(`${owner}.BitDecrement`, "x", type, own("next_down", type, `return nextafter(x, (${type.cl})-INFINITY);`));
  const exponent = own("exponent", type, "return x == 0 ? INT_MIN : isnan(x) ? INT_MAX : ilogb(x);");
  add(`${owner}.ILogB`, "x", type, { ...exponent, result: INT });
  for (const [member, name, operator] of [
    ["MaxMagnitude", "max_magnitude", ">"],
    ["MinMagnitude", "min_magnitude", "<"],
  ] as const) {
    const tie = `fabs(x) == fabs(y) && ${operator === ">" ? "!" : ""}signbit(x)`;
    add(
      `${owner}.${member}`,
      "x y",
      type,
      own(name, type, `return isnan(x) || fabs(x) ${operator} fabs(y) || (${tie}) ? x : y;`),
    );
  }
  for (const [member, name] of Object.entries({ IsNaN: "isnan", IsInfinity: "isinf", IsFinite: "isfinite" })) {
    add(`${type.name}.${member}`, type === FLOAT ? "f" : "d", type, { name, result: BOOL });
  }
}
for (const type of NUMBERS) addComparisons("Math", type);
addComparisons("MathF", FLOAT);

for (const [real, bits, realName, bitsName] of [
  [FLOAT, INT, "Single", "Int32"],
  [FLOAT, UINT, "Single", "UInt32"],
  [DOUBLE, LONG, "Double", "Int64"],
  [DOUBLE, ULONG, "Double", "UInt64"],
] as const) {
  add(`BitConverter.${realName}To${bitsName}Bits`, "value", real, { name: `as_${bits.cl}`, result: bits });
  add(`BitConverter.${bitsName}BitsTo${realName}`, "value", bits, { name: `as_${real.cl}`, result: real });
}

export const systemMethods = (owner: string, name: string) => METHODS.get(`${primitive(owner)?.name ?? owner}.${name}`);
