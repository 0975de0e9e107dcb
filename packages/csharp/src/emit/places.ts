import { type Expression, type ExpressionOf, ungrouped } from "../syntax/expression.ts";
import type { Span } from "../syntax/node.ts";
import { quote, refuse, unsupported } from "../syntax/refusal.ts";
import { atLeast, type Code, LEVEL, prefixed, primary } from "../values/code.ts";
import { convert } from "../values/convert.ts";
import { ARRAYS, type Effects, merge, PURE, type Storage } from "../values/effects.ts";
import { CHAR, INT, type Type } from "../values/types.ts";
import type { Value } from "../values/value.ts";
import type { Context, Variable } from "./context.ts";
import { translate, translateAny } from "./expressions.ts";
import { findVariable } from "./lookup.ts";
import type { Sequence } from "./sequence.ts";
import { addressOfVariable, codeOf, readVariable, storageOf } from "./variables.ts";

/** Something that can be assigned or passed by reference. */
export type Place = { type: Type } & ({ variable: Variable } | { array: Value; index: Value });

export function elementOf(at: ExpressionOf<"index">, context: Context, sequence: Sequence): Place {
  const [subscript, second] = at.args;
  const target = translateAny(at.target, context);
  if (target.type.kind !== "array" || !target.type.inner) refuse(at.target, `${quote(at.target)} is not an array`);
  if (!subscript || second) unsupported(at, `The index of ${quote(at)}`, "Use one flat array, and compute the index.");
  const written = translate(subscript.value, context);
  if (written.type.kind !== "integer") refuse(subscript, `An index must be an integer, not ${written.type.name}`);
  const { known } = written;
  if (known !== undefined && (known < 0 || known >= (target.length ?? Infinity))) {
    refuse(subscript, `The index ${known} is outside ${quote(at.target)}`);
  }
  // An index that overflows is no element's, so its arithmetic may stay as it was written.
  const plain = { ...written, ...written.wrapping?.plain };
  const [array, index] = sequence.inOrder(
    target,
    plain.type.cl === "char" || plain.type === CHAR ? convert(plain, INT) : plain,
  );
  return { type: target.type.inner, array, index };
}

export function placeOf(target: Expression, context: Context, sequence: Sequence): Place {
  const at = ungrouped(target);
  if (at.kind === "index") {
    const place = elementOf(at, context, sequence);
    if ("array" in place && place.array.space === "constant")
      refuse(at, `${quote(at)} lies in a table, which cannot change`);
    return place;
  }
  const variable = at.kind === "name" ? findVariable(at.name, context) : undefined;
  if (variable?.fixed) refuse(at, `${quote(at)} cannot be assigned here`);
  if (variable) return { type: variable.type, variable };
  translateAny(at, context);
  refuse(at, `${quote(at)} cannot be assigned: a kernel changes only its variables and the elements of its arrays`);
}

export const codeOfPlace = (place: Place): Code =>
  "variable" in place ? codeOf(place.variable) : primary(`${atLeast(place.array, LEVEL.primary)}[${place.index.text}]`);

export const storageOfPlace = (place: Place): Storage => ("variable" in place ? storageOf(place.variable) : ARRAYS);

/** What it takes to find the place. */
export const effectsOfPlace = (place: Place): Effects =>
  "variable" in place ? PURE : merge(place.array.effects, place.index.effects);

export function readPlace(place: Place, context: Context): Value {
  if ("variable" in place) return readVariable(place.variable, context);
  const reading = place.array.space === "constant" ? PURE : { reads: [ARRAYS], writes: [] };
  return { ...codeOfPlace(place), type: place.type, effects: merge(effectsOfPlace(place), reading) };
}

/** Finds the place now, so that later effects cannot move it and it can be spelled twice. */
export function pinned(place: Place, sequence: Sequence): Place {
  if ("variable" in place) return place;
  const pin = (value: Value) => (value.effects === PURE ? value : sequence.save(value));
  return { ...place, array: pin(place.array), index: pin(place.index) };
}

export function addressOf(place: Place, at: Span): Value {
  if (place.type.kind === "array") unsupported(at, "An array that is passed by reference", "Drop the ref or out.");
  if ("variable" in place) return addressOfVariable(place.variable, at);
  const { type, space } = place.array;
  return { ...prefixed("&", codeOfPlace(place)), type, space, effects: effectsOfPlace(place) };
}
