import type { Span } from "../syntax/node.ts";
import { quote, refuse } from "../syntax/refusal.ts";
import { balance, integerOperation, negation, type Operation, realOperation, shift, withKnown } from "./arithmetic.ts";
import { castTo, chosen, infix, prefixed } from "./code.ts";
import { convert, converts, convertsDirectly, leaveToC, promotion } from "./convert.ts";
import { compareKnown, foldIntegers } from "./fold.ts";
import { literal } from "./literals.ts";
import { BOOL, holds, INT, LONG, type Type, UINT, ULONG, underlying, widens, wrap } from "./types.ts";
import { derived, enclose, rangeOf, type Value } from "./value.ts";

const isComparison = (operator: string) => /^([<>]=?|[=!]=)$/.test(operator);

export const isShift = (operator: string) => /^(<<|>>>?)$/.test(operator);

function comparison(left: Value, operator: string, right: Value): Value {
  const known =
    left.known === undefined || right.known === undefined ? undefined : compareKnown(left.known, operator, right.known);
  return withKnown(derived(BOOL, infix(left, operator, right), left, right), known, left, right);
}

function logic(left: Value, operator: string, right: Value): Operation | undefined {
  if (operator === "==" || operator === "!=") return comparison(left, operator, right);
  if (!/^(&&?|\|\|?|\^)$/.test(operator)) return undefined;
  const [a, b] = [left.known, right.known];
  const known = typeof a === "bigint" && typeof b === "bigint" ? foldIntegers(a, operator.charAt(0), b) : undefined;
  // Compilers take a constant after `&&` for a slip, unless its type is bool.
  const second = operator.length === 2 && b !== undefined && !right.isLiteral ? castTo(BOOL, right) : right;
  return { ...withKnown(derived(BOOL, infix(left, operator, second), left, right), known, left, right), update: right };
}

function numeric(left: Value, operator: string, right: Value, at: Span): Operation | undefined {
  if (isShift(operator)) {
    const type = promotion(left);
    return type?.kind === "integer" && converts(right, INT) ? shift(left, operator, right, type) : undefined;
  }
  const type = promotion(left, right);
  if (!type || operator === "&&" || operator === "||") return undefined;
  if (isComparison(operator)) {
    // Compilers warn of a constant beyond the other side's own type.
    const widened = (value: Value, { known }: Value) =>
      typeof known === "bigint" && type.kind === "integer" && !holds(value.type, [known, known]) && !value.isConstant
        ? convert(value, type)
        : value;
    const [a, b] = balance(widened(left, right), widened(right, left), type);
    return comparison(a, operator, b);
  }
  if (type.kind === "real") return "&|^".includes(operator) ? undefined : realOperation(left, operator, right, type);
  if ("/%".includes(operator) && right.known === 0n) refuse(at, `${quote(at)} divides by zero`);
  return integerOperation(left, operator, right, type);
}

function enumerated(left: Value, operator: string, right: Value, at: Span): Operation | undefined {
  const type = left.type.kind === "enum" ? left.type : right.type;
  const inner = underlying(type);
  const areAlike = converts(left, type) && converts(right, type);
  const isOffset = /^[-+]$/.test(operator) && (converts(left, inner) || converts(right, inner));
  if (!isOffset && !(areAlike && (isComparison(operator) || "-&|^".includes(operator)))) return undefined;
  const result = numeric(convert(left, inner), operator, convert(right, inner), at);
  if (!result || isComparison(operator)) return result;
  return { ...convert(result, operator === "-" && !isOffset ? inner : type), update: result.update };
}

export function binary(left: Value, operator: string, right: Value, at: Span): Operation {
  const kinds = [left.type.kind, right.type.kind];
  const operate = kinds.every((kind) => kind === "bool") ? logic : kinds.includes("enum") ? enumerated : numeric;
  return (
    operate(left, operator, right, at) ??
    refuse(at, `C# has no operator ${operator} for ${left.type.name} and ${right.type.name}`)
  );
}

export function unary(operator: string, operand: Value, at: Span): Value {
  const { type: from, known } = operand;
  if (operator === "~" && from.kind === "enum")
    return convert(unary("~", convert(operand, underlying(from)), at), from);
  if (operator === "!" && from === BOOL) {
    const opposite = typeof known === "bigint" ? 1n - known : undefined;
    return withKnown(derived(BOOL, prefixed("!", operand), operand), opposite, operand);
  }
  const type = promotion({ ...operand, isConstant: false });
  if (type && operator === "+") return { ...leaveToC(operand, type), branches: undefined };
  if (type?.kind === "integer" && operator === "~") {
    const inverse = typeof known === "bigint" ? wrap(~known, type) : undefined;
    return withKnown(derived(type, prefixed("~", operand), operand), inverse, operand);
  }
  if (type && operator === "-") {
    // The lowest int and long are written as the opposites of literals that are too large for them.
    if (/^-\s*2_*147_*483_*648$/.test(at.source.text.slice(at.start, at.end))) return literal(-(2n ** 31n), INT);
    if (operand.isLiteral && known === 2n ** 63n) return literal(-known, LONG);
    if (type !== ULONG) return negation(operand, type === UINT ? LONG : type);
  }
  refuse(at, `C# has no operator ${operator} for ${from.name}`);
}

/** The type of `?:` or of a switch expression. */
export function commonType(branches: Value[], at: Span): Type {
  const fitting = branches.map(({ type }) => type).filter((type) => branches.every((b) => convertsDirectly(b, type)));
  return (
    fitting.find((type) => fitting.every((other) => widens(other, type))) ??
    promotion(...branches) ??
    refuse(at, `The branches of ${quote(at)} have no type in common`)
  );
}

export function conditional(condition: Value, whenTrue: Value, whenFalse: Value, type: Type): Value {
  const [a, b] = type.kind === "array" ? [whenTrue, whenFalse] : balance(whenTrue, whenFalse, type);
  const known = condition.known === undefined ? undefined : (condition.known ? a : b).known;
  const isWhole = a.known !== undefined && b.known !== undefined;
  const result = derived(type, chosen(condition, a, b), condition, a, b);
  const range = type.kind === "integer" ? enclose([...rangeOf(a), ...rangeOf(b)]) : undefined;
  const facts = { range, branches: [whenTrue, whenFalse], space: a.space };
  return { ...withKnown(result, isWhole ? known : undefined, condition, a, b), ...facts };
}
