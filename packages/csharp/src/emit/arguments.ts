import { type Argument, isName } from "../syntax/expression.ts";
import { unsupported } from "../syntax/refusal.ts";
import { ARRAYS, type Effects, merge, type Storage } from "../values/effects.ts";
import type { Type } from "../values/types.ts";
import type { Value } from "../values/value.ts";
import { type Context, findLocal } from "./context.ts";
import { translateAny } from "./expressions.ts";
import { addressOf, placeOf, storageOfPlace } from "./places.ts";
import { Sequence } from "./sequence.ts";
import { resolveType } from "./type-names.ts";
import { addressOfVariable, declarationOf, declare } from "./variables.ts";

/** An argument's value or, with `ref` or `out`, its address. */
export interface Passed {
  at: Argument;
  value: Value;
  /** What a reference points to. */
  storage?: Storage;
}

/** `out var x` and `out _` take their type from the function, and so have no value until that is chosen. */
export type Offered = Passed | { at: Argument; value?: undefined };

function declareOut(at: Argument, type: Type, context: Context): Passed {
  if (!context.unit.result) unsupported(at, "A variable in a field's initialiser");
  const name = at.value.kind === "declaration" ? at.value.name : "_";
  const rank = name !== "_" && context.scope.isBlock ? "local" : "added";
  const variable = declare(context, name === "_" ? "unused" : name, type, {}, rank, name !== "_");
  context.unit.hoisted.push(`${declarationOf(variable)};`);
  return { at, value: addressOfVariable(variable, at), storage: variable };
}

export function offer(at: Argument, context: Context): Offered {
  const { value, modifier } = at;
  if (!modifier || modifier === "in") return { at, value: translateAny(value, context) };
  if (value.kind === "declaration") {
    return value.type.spelling === "var" ? { at } : declareOut(at, resolveType(value.type, context), context);
  }
  if (isName(value, "_") && !findLocal(context, "_")) return { at };
  const sequence = new Sequence(context);
  const place = placeOf(value, context, sequence);
  return { at, value: sequence.finish(addressOf(place, at)), storage: storageOfPlace(place) };
}

export const complete = (offered: Offered, type: Type, context: Context): Passed =>
  offered.value ? offered : declareOut(offered.at, type, context);

/** Adds what a call does through its pointers to the effects of its arguments. */
export function withCallEffects(result: Value, references: Storage[], writesArrays: boolean, context: Context): Value {
  const writes = writesArrays ? [...references, ARRAYS] : references;
  if (writes.includes(ARRAYS)) context.unit.usage.writesArrays = true;
  const effects: Effects = { reads: [], writes };
  return writes.length > 0 ? { ...result, effects: merge(result.effects, effects) } : result;
}
