import { ROUNDING_MODES, type SystemMethod, systemMethods } from "../library/system.ts";
import type { Argument, ExpressionOf } from "../syntax/expression.ts";
import { called, castTo } from "../values/code.ts";
import { convert, leaveToC } from "../values/convert.ts";
import { FLOAT, type Range, type Type } from "../values/types.ts";
import { derived, enclose, rangeOf, type Value } from "../values/value.ts";
import { complete, offer } from "./arguments.ts";
import type { Context } from "./context.ts";
import { typeBeforeDot } from "./lookup.ts";
import { bestOverload, noOverload } from "./overloads.ts";
import { inOrder } from "./sequence.ts";
import { BLANK } from "./writer.ts";

/** Overloaded built-ins need arguments of exactly one type, and C may hold a narrow value in an int. */
export function exactly(value: Value, type: Type): Value {
  const converted = convert(value, type);
  const mayBeInt = type.bits < 32 && (converted.isLiteral || value.type.cl === type.cl);
  return mayBeInt ? { ...converted, ...castTo(type, converted) } : converted;
}

/** Bounds of the integer built-ins that are often used to make an index safe. */
export function boundsOf(name: string, args: Value[]): Range | undefined {
  if (!/^(min|max|clamp)$/.test(name) || args.some(({ type }) => type.kind !== "integer")) return undefined;
  const ranges = args.map(rangeOf);
  if (name === "clamp") return enclose(ranges.slice(1).flat());
  const side = name === "min" ? 0 : 1;
  return [enclose(ranges.map(([min]) => min))[side], enclose(ranges.map(([, max]) => max))[side]];
}

function supportFunction({ name, body = [], parameters, result }: SystemMethod, { program }: Context): string {
  const known = program.supportNames.get(name);
  if (known) return known;
  const placeholder = program.names.request(name, "global");
  program.supportNames.set(name, placeholder);
  const owner = {};
  const locals = new Map(parameters.map(({ name }) => [name, program.names.request(name, "added", owner)]));
  const header = `${result.cl} ${placeholder}(${parameters.map(({ name, type }) => `${type.cl} ${locals.get(name)}`).join(", ")}) {`;
  const lines = body.map((line) => ({ depth: 1, code: line.replace(/\w+/g, (word) => locals.get(word) ?? word) }));
  program.functionLines.push({ depth: 0, code: header }, ...lines, { depth: 0, code: "}" }, BLANK);
  return placeholder;
}

function roundingMode({ value }: Argument, context: Context): string | undefined {
  const isMode = value.kind === "member" && typeBeforeDot(value.target, context) === "MidpointRounding";
  return isMode ? ROUNDING_MODES.get(value.name) : undefined;
}

/** Calls a method of Math or the like. Several owners come from `using static`. */
export function callSystem(owners: string[], member: string, at: ExpressionOf<"call">, context: Context): Value {
  const rounding =
    member === "Round" && at.args[1] && at.args.length === 2 ? roundingMode(at.args[1], context) : undefined;
  const args = (rounding ? at.args.slice(0, 1) : at.args).map((argument) => offer(argument, context));
  const overloads = owners.flatMap((owner) => systemMethods(owner, member) ?? []);
  const { chosen, targets } = bestOverload(overloads, args, at) ?? noOverload(`${owners[0]}.${member}`, args, at);
  const name = rounding ?? (chosen.body ? supportFunction(chosen, context) : chosen.name);
  const values = args.map((argument) => complete(argument, chosen.result, context).value);
  return inOrder(context, values, (...ordered) => {
    const operands = chosen.parameters.map((parameter) => {
      const value = ordered[targets.indexOf(parameter)] as Value;
      return chosen.body ? leaveToC(value, parameter.type) : exactly(value, parameter.type);
    });
    const code = called(name, operands);
    const result = derived(chosen.result, chosen.needsCast ? castTo(chosen.result, code) : code, ...operands);
    // IEEE 754 fixes the square root's every bit, so it may be computed here for a static field.
    const root = name === "sqrt" && operands[0]?.known !== undefined ? Math.sqrt(Number(operands[0].known)) : undefined;
    const known = root !== undefined && chosen.result === FLOAT ? Math.fround(root) : root;
    return { ...result, known, range: boundsOf(name, operands) };
  });
}
