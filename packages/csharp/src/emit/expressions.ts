import { type Expression, ungrouped } from "../syntax/expression.ts";
import { field, type SyntaxNode } from "../syntax/node.ts";
import { quote, refuse, unsupported, unsupportedNode } from "../syntax/refusal.ts";
import { grouped, LEVEL } from "../values/code.ts";
import { explicitly, implicitly } from "../values/convert.ts";
import { literal, readLiteral, zeroOf } from "../values/literals.ts";
import { binary, commonType, conditional, unary } from "../values/operators.ts";
import { BOOL, INT, type Type, VOID } from "../values/types.ts";
import type { Value } from "../values/value.ts";
import { assignment, step } from "./assignments.ts";
import { call } from "./calls.ts";
import type { Context } from "./context.ts";
import { readName, readQualified } from "./lookup.ts";
import { isExpression, switchExpression } from "./patterns.ts";
import { elementOf, readPlace } from "./places.ts";
import { inOrder, Sequence } from "./sequence.ts";
import { resolveType, typeNameOf } from "./type-names.ts";

function token(node: SyntaxNode, context: Context): Value {
  const typeName = /^(default|sizeof)_expression$/.test(node.type) && field(node, "type");
  const type = typeName && resolveType(typeNameOf(typeName), context);
  if (!type || type.kind === "array") return readLiteral(node) ?? unsupportedNode(node);
  return node.type === "default_expression" ? zeroOf(type) : literal(BigInt(Math.ceil(type.bits / 8)), INT);
}

/** Translates an expression that may also be an array, or a call with no result. */
export function translateAny(at: Expression, context: Context): Value {
  switch (at.kind) {
    case "token":
      return token(at.node, context);
    case "name":
      return readName(at, context);
    case "member":
      return readQualified(at, context);
    case "call":
      return call(at, context);
    case "index": {
      const sequence = new Sequence(context);
      return sequence.finish(readPlace(elementOf(at, context, sequence), context));
    }
    case "group": {
      const value = translateAny(at.operand, context);
      // The author's parentheses stay where they group operators.
      return at.unchecked || value.level >= LEVEL.unary ? value : { ...value, ...grouped(value) };
    }
    case "cast":
      return explicitly(translate(ungrouped(at.operand), context), resolveType(at.type, context), at);
    case "unary":
      return unary(at.operator, translate(at.operand, context), at);
    case "step":
      return step(at, context, true);
    case "binary": {
      const [left, right] = [translate(at.left, context), translate(at.right, context)];
      const combine = (a: Value, b: Value) => binary(a, at.operator, b, at);
      return /^(&&|\|\|)$/.test(at.operator) ? combine(left, right) : inOrder(context, [left, right], combine);
    }
    case "assignment":
      return assignment(at, context);
    case "conditional": {
      const condition = translateTo(BOOL, at.condition, context);
      const [a, b] = [translateAny(at.whenTrue, context), translateAny(at.whenFalse, context)];
      if (a.type.kind === "array" && a.space !== b.space) unsupported(at, "A choice between a table and an argument");
      return conditional(condition, a, b, commonType([a, b], at));
    }
    case "is":
      return isExpression(at, context);
    case "switch":
      return switchExpression(at, context);
    default:
      unsupported(at, `The new array ${quote(at)}`, "Pass the array to Run, or make it a static readonly table.");
  }
}

export function translate(at: Expression, context: Context): Value {
  const value = translateAny(at, context);
  if (value.type === VOID) refuse(at, `${quote(at)} has no value`);
  if (value.type.kind === "array") refuse(at, `${quote(at)} is an array, and a single value is needed here`);
  return value;
}

const isDefault = (at: Expression) =>
  at.kind === "token" && at.node.type === "default_expression" && !field(at.node, "type");

/** Translates what is assigned to, or returned as, a type. */
export const translateTo = (type: Type, at: Expression, context: Context) =>
  isDefault(at) && type.kind !== "array" ? zeroOf(type) : implicitly(translateAny(at, context), type, at);
