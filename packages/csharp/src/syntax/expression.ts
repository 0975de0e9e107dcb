import type { Span, SyntaxNode } from "./node.ts";

export interface TypeName extends Span {
  spelling: string;
}

export interface Argument extends Span {
  name?: string;
  modifier?: string;
  value: Expression;
}

export type Pattern =
  | { kind: "any" }
  | { kind: "compare"; operator: string; value: Expression }
  | { kind: "not"; pattern: Pattern }
  | { kind: "&&" | "||"; left: Pattern; right: Pattern };

export interface SwitchArm {
  pattern: Pattern;
  guard?: Expression;
  value: Expression;
}

export type Expression = Span &
  (
    | { kind: "token"; node: SyntaxNode }
    | { kind: "name"; name: string }
    | { kind: "member"; target: Expression; name: string }
    | { kind: "call"; target: Expression; args: Argument[] }
    | { kind: "index"; target: Expression; args: Argument[] }
    | { kind: "group"; operand: Expression; unchecked: boolean }
    | { kind: "cast"; type: TypeName; operand: Expression }
    | { kind: "unary"; operator: string; operand: Expression }
    | { kind: "step"; operator: string; operand: Expression; postfix: boolean }
    | { kind: "binary"; operator: string; left: Expression; right: Expression }
    | { kind: "assignment"; operator: string; left: Expression; right: Expression }
    | { kind: "conditional"; condition: Expression; whenTrue: Expression; whenFalse: Expression }
    | { kind: "is"; subject: Expression; pattern: Pattern }
    | { kind: "switch"; subject: Expression; arms: SwitchArm[] }
    | { kind: "declaration"; type: TypeName; name: string }
    | { kind: "list"; items: Expression[] }
  );

export type ExpressionOf<Kind extends Expression["kind"]> = Extract<Expression, { kind: Kind }>;

export const ungrouped = (expression: Expression): Expression =>
  expression.kind === "group" && !expression.unchecked ? ungrouped(expression.operand) : expression;

export const isName = (expression: Expression, name: string) => expression.kind === "name" && expression.name === name;

export const isToken = (expression: Expression, type: string) =>
  expression.kind === "token" && expression.node.type === type;

/** The operators that C# and C share, from the loosest to the tightest. Both languages order them alike. */
const LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >> >>>", "+ -", "* / %"];
export const OPERATOR_LEVELS = new Map(
  LEVELS.flatMap((operators, level) => operators.split(" ").map((operator) => [operator, level + 1] as const)),
);
