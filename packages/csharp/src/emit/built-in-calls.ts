import type { BuiltIn, Family } from "../library/built-ins.ts";
import type { Span } from "../syntax/node.ts";
import { refuse } from "../syntax/refusal.ts";
import { called, castTo, infix } from "../values/code.ts";
import { convert, leaveToC, promotion } from "../values/convert.ts";
import { zeroOf } from "../values/literals.ts";
import {
  BOOL,
  DOUBLE,
  FLOAT,
  INT,
  isNumber,
  NUMBERS,
  primitive,
  type Range,
  type Type,
  underlying,
} from "../values/types.ts";
import { derived, type Value } from "../values/value.ts";
import { complete, type Offered, type Passed, withCallEffects } from "./arguments.ts";
import type { Context } from "./context.ts";
import { noOverload } from "./overloads.ts";
import { inOrder } from "./sequence.ts";
import { boundsOf, exactly } from "./system-calls.ts";

/** A size must fit the int that C# reads it as, and an id is less than a size. */
const sizeRange = (name: string): Range => [0n, 2n ** 31n - (name.endsWith("_id") ? 2n : 1n)];

const asNumber = (value: Value) => convert(value, underlying(value.type));

/** What `T` stands for in this call. */
function genericType({ family, parameters }: BuiltIn, args: Offered[]): Type | undefined {
  const pointer = args[parameters.indexOf("*T")]?.value;
  if (pointer) return pointer.type.kind === "array" ? pointer.type.inner : undefined;
  const values = args.flatMap(({ value }, at) => (value && parameters[at] === "T" ? [asNumber(value)] : []));
  if (values.some(({ type }) => !isNumber(type))) return undefined;
  const type = values.every(({ type }) => type === values[0]?.type) ? (values[0]?.type ?? INT) : promotion(...values);
  if (family === "float") return FLOAT;
  if (family === "real") return type?.kind === "real" ? type : DOUBLE;
  return family === "int32" && type && type.bits < 32 ? INT : type;
}

function belongs(type: Type, family: Family, name: string): boolean {
  if (family === "int32") return type.bits === 32 && (type.kind === "integer" || name === "atomic_xchg");
  return family === "number" ? isNumber(type) : type.kind === (family === "integer" ? "integer" : "real");
}

const integerLike = ({ bits }: Type, signed: boolean) =>
  NUMBERS.find((type) => type.bits === bits && type.signed === signed) ?? INT;

function operandFor(parameter: string, value: Value, generic: Type): Value | undefined {
  const type = primitive(parameter.replace("*", "")) ?? generic;
  if (parameter.startsWith("*")) return value.type.kind === "array" && value.type.inner === type ? value : undefined;
  if (parameter === "M" && (value.type === BOOL || value.type.kind === "integer")) {
    const mask = integerLike(generic, true);
    return derived(mask, castTo(mask, value.type === BOOL ? value : infix(value, "!=", zeroOf(INT))), value);
  }
  const number = asNumber(value);
  if (!isNumber(number.type) || (number.type.kind === "real" && type.kind === "integer")) return undefined;
  return parameter === "uint" ? leaveToC(number, type) : exactly(number, type);
}

function resultOf({ name, result }: BuiltIn, generic: Type, operands: Value[], declared?: Type): Value {
  const code = called(name === "abs" && generic.kind === "real" ? "fabs" : name, operands);
  if (result === "size_t") {
    const type = declared && isNumber(declared) ? declared : INT;
    return { ...derived(type, castTo(type, code), ...operands), range: type.bits < 32 ? undefined : sizeRange(name) };
  }
  const isUnsigned = name.startsWith("abs") && generic.kind === "integer";
  const named = NUMBERS.find(({ cl }) => `cl:${cl}` === result) ?? primitive(result) ?? generic;
  const value = derived(isUnsigned ? integerLike(generic, false) : named, code, ...operands);
  const wanted = declared ?? (name === "abs" ? generic : value.type);
  if (wanted === BOOL && value.type !== BOOL) return derived(BOOL, infix(value, "!=", zeroOf(INT)), value);
  return convert({ ...value, range: boundsOf(name, operands) }, wanted);
}

/** `declared` is the result's type in the folder's own declaration of the built-in, if it has one. */
export function callBuiltIn(builtIn: BuiltIn, args: Offered[], context: Context, at: Span, declared?: Type): Value {
  const { name, parameters, role } = builtIn;
  const generic = args.length === parameters.length ? genericType(builtIn, args) : undefined;
  if (!generic || !belongs(generic, builtIn.family, name) || args.some((argument) => argument.at.name)) {
    noOverload(name, args, at);
  }
  const passed: Passed[] = args.map((argument, index) =>
    complete(argument, parameters[index] === "*int" ? INT : generic, context),
  );
  const pointers = passed.filter((_, index) => parameters[index]?.startsWith("*"));
  if (pointers.some(({ value }) => value.space === "constant" || (role && value.space !== "global"))) {
    refuse(at, `\`${name}\` needs an element of an array that is passed to Run`);
  }
  if (role === "query") context.unit.usage.asksWorkItem = true;
  const values = passed.map(({ value }) => value);
  return inOrder(context, values, (...ordered) => {
    const operands = ordered.map(
      (value, index) => operandFor(parameters[index] ?? "", value, generic) ?? noOverload(name, args, at),
    );
    const writesArrays = role === "action" || pointers.some(({ storage }) => !storage);
    const result = resultOf(builtIn, generic, operands, declared);
    if (name.startsWith("as_") && NUMBERS.find(({ cl }) => name === `as_${cl}`)?.bits !== generic.bits)
      noOverload(name, args, at);
    return withCallEffects(
      result,
      pointers.flatMap(({ storage }) => storage ?? []),
      writesArrays,
      context,
    );
  });
}
