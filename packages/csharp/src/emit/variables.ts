import { reassigns } from "../model/writes.ts";
import type { Span } from "../syntax/node.ts";
import { refuse } from "../syntax/refusal.ts";
import { type Code, prefixed, primary } from "../values/code.ts";
import { ARRAYS, PURE, REFERENCES, type Storage } from "../values/effects.ts";
import { literal } from "../values/literals.ts";
import { arrayOf, type Type } from "../values/types.ts";
import { declarator, rangeOf, type Value } from "../values/value.ts";
import type { Context, Variable } from "./context.ts";

type Traits = Partial<Pick<Variable, "space" | "isReference" | "fixed" | "initial" | "isByte">>;

export function declare(
  context: Context,
  written: string,
  type: Type,
  traits: Traits,
  rank: "argument" | "local" | "added" = "local",
  isVisible = true,
): Variable {
  const { program, unit, scope } = context;
  const name = program.names.request(written, rank, unit);
  const variable: Variable = { kind: "variable", written, name, type, unit, ...traits };
  if (isVisible) scope.entries.set(written, variable);
  return variable;
}

/** What will always be true of a variable that starts with this value. */
export function lasting({ unit }: Context, name: string, value?: Value): Variable["fixed"] {
  return reassigns(unit.code, name) ? undefined : { range: value && rangeOf(value), length: value?.length };
}

export function declarationOf({ type, space, name, isReference, isByte }: Variable): string {
  return isByte ? `uchar ${name}` : declarator({ type: isReference ? arrayOf(type) : type, space }, name);
}

/** A variable as the current function sees it. A local function gets a copy of an outer one, or its address. */
export function reach(variable: Variable, { unit, program }: Context): Variable {
  if (variable.unit === unit || variable.fixed?.isConstant) return variable;
  const isReference =
    variable.isReference || (variable.type.kind !== "array" && reassigns(unit.code, variable.written));
  const capture = unit.captures.get(variable) ?? {
    ...variable,
    unit,
    name: program.names.request(variable.written, "added", unit),
    isByte: false,
    isReference,
    space: variable.space ?? "private",
    fixed: isReference ? undefined : (variable.fixed ?? {}),
  };
  unit.captures.set(variable, capture);
  return capture;
}

export const storageOf = (variable: Variable): Storage =>
  !variable.isReference ? variable : variable.space === "private" ? REFERENCES : ARRAYS;

export const codeOf = ({ name, isReference }: Variable): Code =>
  isReference ? prefixed("*", primary(name)) : primary(name);

export function readVariable(variable: Variable, { unit }: Context): Value {
  const { type, fixed, space } = variable;
  if (fixed?.known !== undefined && variable.unit !== unit) return literal(fixed.known, type);
  const effects = fixed ? PURE : { reads: [storageOf(variable)], writes: [] };
  return { ...codeOf(variable), type, space, effects, ...fixed };
}

export function addressOfVariable(variable: Variable, at: Span): Value {
  const { type, name, isReference, isByte, space } = variable;
  if (isByte)
    refuse(at, `The kernel's bool argument \`${variable.written}\` cannot be passed by reference`, "Copy it first.");
  const code = isReference ? primary(name) : prefixed("&", primary(name));
  return { ...code, type: arrayOf(type), space: isReference ? space : "private", effects: PURE };
}
