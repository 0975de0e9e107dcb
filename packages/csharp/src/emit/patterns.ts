import type { ExpressionOf, Pattern } from "../syntax/expression.ts";
import type { Span } from "../syntax/node.ts";
import { quote, refuse } from "../syntax/refusal.ts";
import { called } from "../values/code.ts";
import { convert, requireConversion } from "../values/convert.ts";
import { literal } from "../values/literals.ts";
import { binary, commonType, conditional, unary } from "../values/operators.ts";
import { BOOL } from "../values/types.ts";
import { derived, type Value } from "../values/value.ts";
import type { Context } from "./context.ts";
import { translate, translateTo } from "./expressions.ts";
import { Sequence } from "./sequence.ts";

export function patternConstant({ value: at }: Pattern & { kind: "compare" }, subject: Value, context: Context): Value {
  const value = translate(at, context);
  if (!value.isConstant) refuse(at, `${quote(at)} is not a constant`);
  return convert(requireConversion(value, subject.type, at), subject.type);
}

function matches(subject: Value, pattern: Pattern, context: Context, at: Span): Value {
  if (pattern.kind === "any") return literal(1n, BOOL);
  if (pattern.kind === "not") return unary("!", matches(subject, pattern.pattern, context, at), at);
  if (pattern.kind !== "compare") {
    const [left, right] = [matches(subject, pattern.left, context, at), matches(subject, pattern.right, context, at)];
    return binary(left, pattern.kind, right, at);
  }
  const constant = patternConstant(pattern, subject, context);
  // Unlike `==`, a pattern finds NaN.
  if (Number.isNaN(constant.known)) return derived(BOOL, called("isnan", [subject]), subject);
  return binary(subject, pattern.operator, constant, at);
}

export function isExpression(at: ExpressionOf<"is">, context: Context): Value {
  const sequence = new Sequence(context);
  const subject = translate(at.subject, context);
  const reused = at.pattern.kind === "compare" ? subject : sequence.reusable(subject);
  return sequence.finish({ ...matches(reused, at.pattern, context, at), isConstant: false });
}

export function switchExpression(at: ExpressionOf<"switch">, context: Context): Value {
  const last = at.arms.at(-1);
  if (last?.pattern.kind !== "any" || last.guard) {
    refuse(at, "This switch expression throws an exception when nothing matches", "End it with a `_ =>` arm.");
  }
  const sequence = new Sequence(context);
  const written = translate(at.subject, context);
  // A guard may assign the very variable that is being tested.
  const subject =
    context.unit.result && at.arms.some(({ guard }) => guard) ? sequence.save(written) : sequence.reusable(written);
  const arms = at.arms.slice(0, -1).map(({ pattern, guard, value }) => {
    const test = matches(subject, pattern, context, at);
    const condition = guard ? binary(test, "&&", translateTo(BOOL, guard, context), guard) : test;
    return { condition, value: translate(value, context) };
  });
  const otherwise = translate(last.value, context);
  const branches = [...arms.map(({ value }) => value), otherwise];
  const type = commonType(branches, at);
  const choice = arms.reduceRight((rest, arm) => conditional(arm.condition, arm.value, rest, type), otherwise);
  return sequence.finish({ ...choice, branches, isConstant: false });
}
