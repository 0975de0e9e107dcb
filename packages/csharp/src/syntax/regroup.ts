// The grammar cannot tell types from values, and guesses: it reads `(a) - b` as a cast, `f(a * b)` as the declaration
// of a pointer and `a < b >> c` as a generic name. So an expression's tokens are grouped again here, by C#'s rules.
import { type Argument, type Expression, OPERATOR_LEVELS, type Pattern, type SwitchArm } from "./expression.ts";
import { identifierOf, type SyntaxNode } from "./node.ts";
import { unsupported } from "./refusal.ts";
import { Tokens } from "./tokens.ts";

const RELATIONAL = OPERATOR_LEVELS.get("<") ?? 0;
const startsOperand = (type: string) => /^(\w+|[(~!])$/.test(type) && !/^(is|switch|and|or|when)$/.test(type);

function whole<Result>(node: SyntaxNode, read: (tokens: Tokens) => Result): Result {
  const tokens = new Tokens(node);
  const result = read(tokens);
  if (tokens.peek() !== "") tokens.fail();
  return result;
}

export const expressionOf = (node: SyntaxNode) => whole(node, expression);

export const patternOf = (node: SyntaxNode) => whole(node, pattern);

function expression(tokens: Tokens): Expression {
  const left = binary(tokens, 0);
  if (tokens.take("?")) {
    const whenTrue = expression(tokens);
    tokens.expect(":");
    const whenFalse = expression(tokens);
    return { kind: "conditional", condition: left, whenTrue, whenFalse, ...tokens.since(left) };
  }
  if (!/^([-+*/%&|^]|<<|>>>?)?=$/.test(tokens.peek())) return left;
  const operator = tokens.next().type.slice(0, -1);
  return { kind: "assignment", operator, left, right: expression(tokens), ...tokens.since(left) };
}

/** Reads the operators that are tighter than a level. */
function binary(tokens: Tokens, above: number): Expression {
  let left = unary(tokens);
  while (tokens.take("switch")) {
    tokens.expect("{");
    left = { kind: "switch", subject: left, arms: tokens.list("}", () => arm(tokens)), ...tokens.since(left) };
  }
  for (;;) {
    const operator = tokens.peek();
    const level = operator === "is" ? RELATIONAL : (OPERATOR_LEVELS.get(operator) ?? 0);
    if (level <= above) return left;
    tokens.next();
    left =
      operator === "is"
        ? { kind: "is", subject: left, pattern: pattern(tokens), ...tokens.since(left) }
        : { kind: "binary", operator, left, right: binary(tokens, level), ...tokens.since(left) };
  }
}

function unary(tokens: Tokens): Expression {
  const [start, operator] = [tokens.here, tokens.peek()];
  if (/^(\+\+?|--?|[!~])$/.test(operator)) {
    tokens.next();
    const parts = { operator, operand: unary(tokens), ...tokens.since(start) };
    return operator.length === 2 ? { kind: "step", postfix: false, ...parts } : { kind: "unary", ...parts };
  }
  const length = operator === "(" ? tokens.typeLength(1) : 0;
  const mayBeCast = length > 0 && tokens.peek(length + 1) === ")";
  if (!mayBeCast || !(tokens.peek(length) === "predefined_type" || startsOperand(tokens.peek(length + 2)))) {
    return postfix(tokens);
  }
  tokens.next();
  const type = tokens.typeName();
  tokens.next();
  return { kind: "cast", type, operand: unary(tokens), ...tokens.since(start) };
}

function postfix(tokens: Tokens): Expression {
  for (let target = primary(tokens); ; ) {
    const operator = tokens.peek();
    if (tokens.take(".")) {
      target = { kind: "member", target, name: identifierOf(tokens.next()), ...tokens.since(target) };
    } else if (tokens.take("(") || tokens.take("[")) {
      const args = tokens.list(operator === "(" ? ")" : "]", () => argument(tokens));
      target = { kind: operator === "(" ? "call" : "index", target, args, ...tokens.since(target) };
    } else if (tokens.take("++") || tokens.take("--")) {
      target = { kind: "step", operator, operand: target, postfix: true, ...tokens.since(target) };
    } else return target;
  }
}

function primary(tokens: Tokens): Expression {
  const start = tokens.here;
  if (tokens.peek() === "checked") unsupported(start, "`checked`, which throws an exception on overflow,");
  const unchecked = tokens.take("unchecked");
  if (tokens.take("(")) {
    const operand = expression(tokens);
    tokens.expect(")");
    return { kind: "group", operand, unchecked, ...tokens.since(start) };
  }
  const close = (tokens.take("{") && "}") || (tokens.take("[") && "]");
  if (close) return { kind: "list", items: tokens.list(close, () => expression(tokens)), ...tokens.since(start) };
  if (!/^\w/.test(tokens.peek())) tokens.fail();
  const node = tokens.next();
  const span = tokens.since(start);
  const isName = node.type === "identifier" || node.type === "discard";
  return isName ? { kind: "name", name: identifierOf(node), ...span } : { kind: "token", node, ...span };
}

function argument(tokens: Tokens): Argument {
  const start = tokens.here;
  const name = tokens.peek(1) === ":" ? identifierOf(tokens.next()) : undefined;
  if (name) tokens.next();
  const modifier = ["ref", "out", "in"].find((type) => tokens.take(type));
  const length = modifier === "out" ? tokens.typeLength(0) : 0;
  if (length === 0 || tokens.peek(length) !== "identifier") {
    return { name, modifier, value: expression(tokens), ...tokens.since(start) };
  }
  const declared = { type: tokens.typeName(), name: identifierOf(tokens.next()) };
  const span = tokens.since(start);
  return { name, modifier, value: { kind: "declaration", ...declared, ...span }, ...span };
}

function arm(tokens: Tokens): SwitchArm {
  const test = pattern(tokens);
  const guard = tokens.take("when") ? expression(tokens) : undefined;
  tokens.expect("=>");
  return { pattern: test, guard, value: expression(tokens) };
}

function pattern(tokens: Tokens): Pattern {
  let left = conjunction(tokens);
  while (tokens.take("or")) left = { kind: "||", left, right: conjunction(tokens) };
  return left;
}

function conjunction(tokens: Tokens): Pattern {
  let left = simplePattern(tokens);
  while (tokens.take("and")) left = { kind: "&&", left, right: simplePattern(tokens) };
  return left;
}

function simplePattern(tokens: Tokens): Pattern {
  if (tokens.take("discard")) return { kind: "any" };
  if (tokens.take("not")) return { kind: "not", pattern: simplePattern(tokens) };
  if (tokens.peek(2) !== ")" && tokens.take("(")) {
    const inner = pattern(tokens);
    tokens.expect(")");
    return inner;
  }
  const operator = ["<", "<=", ">", ">="].find((type) => tokens.take(type)) ?? "==";
  return { kind: "compare", operator, value: binary(tokens, RELATIONAL) };
}
