import { reassigns } from "../model/writes.ts";
import { type Expression, isName, ungrouped } from "../syntax/expression.ts";
import { childOfType, field, identifierOf, type SyntaxNode, spellingOf } from "../syntax/node.ts";
import { quote, required, unsupported } from "../syntax/refusal.ts";
import { expressionOf } from "../syntax/regroup.ts";
import { primary } from "../values/code.ts";
import { explicitly } from "../values/convert.ts";
import { PURE } from "../values/effects.ts";
import { limitsOf } from "../values/types.ts";
import { rangeOf } from "../values/value.ts";
import { step } from "./assignments.ts";
import { type Context, nested, type Variable } from "./context.ts";
import { translateAny } from "./expressions.ts";
import { declareLocals } from "./locals.ts";
import { conditionOf, effectOf, endOf, writeHead, writeInside } from "./statements.ts";
import { resolveType, typeNameOf } from "./type-names.ts";
import { declarationOf, declare } from "./variables.ts";
import type { Writer } from "./writer.ts";

const fields = (node: SyntaxNode, name: string) =>
  node.children.filter((child) => child.field === name && child.type !== ",");

function writeLoop(head: string, node: SyntaxNode, context: Context, writer: Writer): void {
  writeHead(`${head} {`, node, childOfType(node, ")")?.end ?? node.start, context, writer);
  writeInside(required(node, "body"), context, writer);
  writer.write("}", endOf(node));
}

export function writeWhile(node: SyntaxNode, outer: Context, writer: Writer): void {
  const context = nested(outer, false);
  writeLoop(`while (${conditionOf(required(node, "condition"), context)})`, node, context, writer);
}

export function writeDo(node: SyntaxNode, outer: Context, writer: Writer): void {
  const [context, condition] = [nested(outer, false), required(node, "condition")];
  const code = `} while (${conditionOf(condition, context)});`;
  writeHead("do {", node, node.start, context, writer);
  writeInside(required(node, "body"), outer, writer);
  writer.indented(() => writer.commentsUpTo(node, node.end));
  writer.write(code, condition);
}

const conjuncts = (at: Expression): Expression[] =>
  at.kind === "binary" && at.operator === "&&" ? [at.left, at.right].map(ungrouped).flatMap(conjuncts) : [at];

/**
 * The variable that only this update moves, by one, toward a bound in the loop's condition. It can overflow only if
 * the bound never stops it, so it needs no wrap-around.
 */
function counterOf(update: Expression, loop: SyntaxNode, context: Context) {
  const condition = field(loop, "condition");
  if (update.kind !== "step" || update.operand.kind !== "name" || !condition) return undefined;
  const { name } = update.operand;
  const variable = context.scope.entries.get(name);
  const movers = [condition, required(loop, "body"), ...fields(loop, "update")].filter((code) => reassigns(code, name));
  if (variable?.kind !== "variable" || variable.type.kind !== "integer" || movers.length > 1) return undefined;
  const rises = update.operator === "++";
  const test = conjuncts(expressionOf(condition)).find(
    (at) => at.kind === "binary" && isName(at.left, name) && at.operator.replace("=", "") === (rises ? "<" : ">"),
  );
  return test?.kind === "binary" ? { variable, rises, test } : undefined;
}

/** Within the body, a counter lies between its start and its bound. */
function counterFacts(counter: NonNullable<ReturnType<typeof counterOf>>, context: Context): Variable["fixed"] {
  const { variable, rises, test } = counter;
  const [lowest, highest] = limitsOf(variable.type);
  const bound =
    test.right.kind === "name" || test.right.kind === "token" ? translateAny(test.right, context) : undefined;
  if (!variable.type.signed || variable.type.bits < 32 || (bound && bound.type !== variable.type)) return {};
  const [min, max] = bound ? rangeOf(bound) : [lowest, highest];
  const margin = bound && !test.operator.endsWith("=") ? 1n : 0n;
  const [from, to] = variable.initial ?? [lowest, highest];
  const range = rises ? ([from, max - margin] as const) : ([min + margin, to] as const);
  return range[0] <= range[1] ? { range } : {};
}

export function writeFor(node: SyntaxNode, outer: Context, writer: Writer): void {
  const context = nested(outer, false);
  const starts = fields(node, "initializer").flatMap((start) =>
    start.type === "variable_declaration"
      ? declareLocals(start, false, context).map((code, index) => (index > 0 ? code.replace(/^[\w ]+/, "") : code))
      : [effectOf(expressionOf(start), context)],
  );
  const condition = field(node, "condition");
  const test = condition ? ` ${conditionOf(condition, context)}` : "";
  const counters: [Variable, Variable["fixed"]][] = [];
  const updates = fields(node, "update")
    .map(expressionOf)
    .map((update) => {
      const counter = counterOf(update, node, context);
      if (!counter || update.kind !== "step") return ` ${effectOf(update, context)}`;
      counters.push([counter.variable, counterFacts(counter, context)]);
      return ` ${step(update, context, false, false).text}`;
    });
  for (const [variable, facts] of counters) variable.fixed = facts;
  writeLoop(`for (${starts.join(", ")};${test};${updates.join(",")})`, node, context, writer);
}

export function writeForeach(node: SyntaxNode, outer: Context, writer: Writer): void {
  const context = nested(outer, false);
  const [source, typeName, left] = [required(node, "right"), required(node, "type"), required(node, "left")];
  const table = translateAny(expressionOf(source), context);
  if (table.length === undefined || !table.type.inner) {
    unsupported(source, `foreach over ${quote(source)}`, "Only a table has a length. Use a for loop.");
  }
  const index = context.program.names.request("index", "added", context.unit);
  const element = { ...primary(`${table.text}[${index}]`), type: table.type.inner, effects: PURE };
  const type = spellingOf(typeName) === "var" ? element.type : resolveType(typeNameOf(typeName), context);
  const variable = declare(context, identifierOf(left), type, { fixed: {} });
  writeHead(`for (int ${index} = 0; ${index} < ${table.length}; ${index}++) {`, node, source.end, context, writer);
  writer.indented(() => writer.write(`${declarationOf(variable)} = ${explicitly(element, type, left).text};`, left));
  writeInside(required(node, "body"), context, writer);
  writer.write("}", endOf(node));
}
