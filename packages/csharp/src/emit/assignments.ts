import { type ExpressionOf, isName } from "../syntax/expression.ts";
import type { Span } from "../syntax/node.ts";
import { refuse, unsupported } from "../syntax/refusal.ts";
import { assigned, atLeast, type Code, castTo, infix, LEVEL, prefixed, primary } from "../values/code.ts";
import { convert, converts, implicitly, leaveToC } from "../values/convert.ts";
import { ARRAYS, merge, orderMatters } from "../values/effects.ts";
import { literal } from "../values/literals.ts";
import { binary, isShift } from "../values/operators.ts";
import { INT, isNumber, underlying, unsignedOf, VOID } from "../values/types.ts";
import { derived, type Value } from "../values/value.ts";
import { type Context, findLocal } from "./context.ts";
import { translate, translateTo } from "./expressions.ts";
import { codeOfPlace, effectsOfPlace, type Place, pinned, placeOf, readPlace, storageOfPlace } from "./places.ts";
import { Sequence } from "./sequence.ts";

function written(place: Place, code: Code, context: Context, ...operands: Value[]): Value {
  const storage = storageOfPlace(place);
  if (storage === ARRAYS) context.unit.usage.writesArrays = true;
  const result = derived(place.type, code, ...operands);
  const effects = merge(result.effects, effectsOfPlace(place), { reads: [], writes: [storage], assigns: true });
  return { ...result, effects };
}

function store(place: Place, value: Value, context: Context, sequence: Sequence): Value {
  const earlier = merge(value.effects, effectsOfPlace(place));
  const isUnordered = earlier.assigns && earlier.writes.includes(storageOfPlace(place));
  const target = isUnordered || orderMatters(effectsOfPlace(place), value.effects) ? pinned(place, sequence) : place;
  const source = isUnordered ? sequence.save(value) : value;
  return written(target, assigned(codeOfPlace(target), "", source), context, source);
}

function compound(place: Place, operator: string, right: Value, context: Context, sequence: Sequence, at: Span): Value {
  const current = readPlace(place, context);
  const result = binary(current, operator, right, at);
  // C# narrows the result by itself only if the right side alone would fit.
  if (!converts(right, place.type) && !isShift(operator)) implicitly(result, place.type, at);
  const isOrdered = !orderMatters(current.effects, right.effects) && !effectsOfPlace(place).writes.includes(ARRAYS);
  if (result.update && isOrdered) {
    return written(place, assigned(codeOfPlace(place), operator, result.update), context, current, right);
  }
  const target = isOrdered && effectsOfPlace(place).writes.length === 0 ? place : pinned(place, sequence);
  const [a, b] = sequence.inOrder(readPlace(target, context), right);
  return store(target, convert(binary(a, operator, b, at), place.type), context, sequence);
}

export function assignment(at: ExpressionOf<"assignment">, context: Context): Value {
  if (isName(at.left, "_") && !findLocal(context, "_")) {
    const value = translate(at.right, context);
    return derived(VOID, castTo(VOID, value), value);
  }
  const sequence = new Sequence(context);
  const place = placeOf(at.left, context, sequence);
  if (at.operator)
    return sequence.finish(compound(place, at.operator, translate(at.right, context), context, sequence, at));
  const value = translateTo(place.type, at.right, context);
  const space = place.type.kind === "array" && "variable" in place ? place.variable.space : undefined;
  if (space && space !== value.space) unsupported(at, "A variable that holds both a table and an argument");
  return sequence.finish({ ...store(place, value, context, sequence), space });
}

/** `++` and `--`. `mayOverflow` is false for a loop's counter, which its condition stops in time. */
export function step(at: ExpressionOf<"step">, context: Context, isUsed: boolean, mayOverflow = true): Value {
  const sequence = new Sequence(context);
  const found = placeOf(at.operand, context, sequence);
  const { type } = found;
  if (!isNumber(underlying(type))) refuse(at, `C# has no operator ${at.operator} for ${type.name}`);
  const needsOld = at.postfix && isUsed;
  const isUnordered = effectsOfPlace(found).writes.includes(ARRAYS);
  const place = isUnordered || (type.kind === "real" && needsOld) ? pinned(found, sequence) : found;
  const [target, current, sign] = [codeOfPlace(place), readPlace(place, context), at.operator.charAt(0)];
  const change = (code: Code) => written(place, code, context, current);

  if (type.kind === "real") {
    // OpenCL C has no ++ for floats.
    const update = change(assigned(target, sign, leaveToC(literal(1n, INT), type)));
    if (!needsOld) return sequence.finish(update);
    const old = sequence.save(current);
    sequence.run(update);
    return sequence.finish(old);
  }
  const plain = at.postfix ? primary(atLeast(target, LEVEL.primary) + at.operator) : prefixed(at.operator, target);
  if (!mayOverflow || !type.signed || type.bits < 32) return sequence.finish(change(plain));
  const one = literal(1n, unsignedOf(type));
  const update = assigned(target, sign, one);
  const code = needsOld ? castTo(type, infix(update, sign === "+" ? "-" : "+", one)) : update;
  return sequence.finish({ ...change(code), wrapping: { plain } });
}
