import { leadingComments } from "../syntax/comments.ts";
import { type Expression, ungrouped } from "../syntax/expression.ts";
import { childOfType, field, modifiersOf, nameOf, type Span, type SyntaxNode } from "../syntax/node.ts";
import { Refusal, refuse, required, unsupported, unsupportedNode } from "../syntax/refusal.ts";
import { expressionOf } from "../syntax/regroup.ts";
import { atLeast, castTo, LEVEL } from "../values/code.ts";
import { BOOL, VOID } from "../values/types.ts";
import { step } from "./assignments.ts";
import { type Context, nested } from "./context.ts";
import { translateAny, translateTo } from "./expressions.ts";
import { declareLocals } from "./locals.ts";
import { writeDo, writeFor, writeForeach, writeWhile } from "./loops.ts";
import { writeSwitch } from "./switch.ts";
import type { Writer } from "./writer.ts";

export function conditionOf(node: SyntaxNode, context: Context): string {
  const condition = translateTo(BOOL, ungrouped(expressionOf(node)), context);
  return atLeast(condition, LEVEL.conditional);
}

/** An expression whose value is dropped. */
export function effectOf(at: Expression, context: Context): string {
  if (at.kind === "step") return step(at, context, false).text;
  const value = translateAny(at, context);
  if (at.kind !== "assignment" && at.kind !== "call") refuse(at, "Only an assignment or a call can be a statement");
  // Compilers warn when the result of a cast or of a pure built-in is dropped.
  const isQuiet = at.kind === "assignment" || value.type === VOID || /^(@\d+@|atomic_\w+)\(/.test(value.text);
  return isQuiet ? value.text : castTo(VOID, value).text;
}

/** Writes the first line of a statement, after the comments within it and the variables that it declares. */
export function writeHead(code: string, at: Span, upTo: number, { unit }: Context, writer: Writer): void {
  writer.commentsUpTo(at, upTo);
  for (const declaration of unit.hoisted.splice(0)) writer.write(declaration, at);
  writer.write(code, at);
}

export const endOf = (node: Span): Span => ({ ...node, start: node.end - 1 });

/** What a statement controls. It always gets braces, which the caller writes. */
export function writeInside(body: SyntaxNode, context: Context, writer: Writer): void {
  writer.indented(() => writeContents(body, nested(context, true), writer));
}

function writeContents(body: SyntaxNode, context: Context, writer: Writer): void {
  const isBlock = body.type === "block";
  const statements = isBlock ? body.children.slice(1, -1) : [body];
  declareFunctions(statements, body.children[0] ?? body, context);
  writeStatements(statements, context, writer);
  writer.commentsUpTo(body, body.end);
}

/** A local function can be called above its declaration. */
export function declareFunctions(statements: SyntaxNode[], opening: Span, context: Context): void {
  for (const [index, node] of statements.entries()) {
    if (node.type !== "local_function_statement") continue;
    const comments = leadingComments(node, statements[index - 1] ?? opening);
    context.scope.entries.set(nameOf(node), { kind: "function", node, comments, context });
  }
}

/** Reports a statement's error and goes on, so that one pass finds them all. */
export function reporting({ program, unit }: Context, write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    program.errors.push(error.diagnostic);
    unit.hoisted.length = 0;
  }
}

export function writeStatements(statements: SyntaxNode[], context: Context, writer: Writer): void {
  for (const node of statements) {
    if (node.type === "local_function_statement") writer.skipTo(node.end);
    else if (node.type !== "empty_statement") {
      writer.before(node);
      reporting(context, () => writeStatement(node, context, writer));
      writer.after(node);
    }
  }
}

function writeIf(first: SyntaxNode, outer: Context, writer: Writer): void {
  let [node, context]: [SyntaxNode | undefined, Context] = [first, outer];
  const start = writer.lines.length;
  for (; node?.type === "if_statement"; node = field(node, "alternative")) {
    const condition = required(node, "condition");
    const code = `if (${conditionOf(condition, context)}) {`;
    if (node === first) writeHead(code, node, condition.end, context, writer);
    else {
      // Nothing can stand between `else` and `if`, so its variables go before the whole chain.
      writer.lines.splice(start, 0, ...context.unit.hoisted.splice(0).map((code) => ({ depth: writer.depth, code })));
      writer.write(`} else ${code}`, node);
    }
    writeInside(required(node, "consequence"), context, writer);
    context = nested(context, false);
  }
  if (node) {
    writer.write("} else {", node);
    writeInside(node, context, writer);
  }
  writer.write("}", endOf(first));
}

function returning(value: SyntaxNode | undefined, context: Context, at: Span): string {
  const { result = VOID } = context.unit;
  if (!value !== (result === VOID)) refuse(at, value ? "A void method returns no value" : "This return needs a value");
  return value ? `return ${translateTo(result, expressionOf(value), context).text};` : "return;";
}

function writeStatement(node: SyntaxNode, context: Context, writer: Writer): void {
  const simple = (code: string) => writeHead(code, node, node.end, context, writer);
  const [first = node, second] = node.children;
  const compound = compoundWriters()[node.type];
  if (compound) compound(node, context, writer);
  else if (node.type === "expression_statement") simple(`${effectOf(expressionOf(first), context)};`);
  else if (node.type === "return_statement")
    simple(returning(second?.type === ";" ? undefined : second, context, node));
  else if (first.type === "break" || first.type === "continue") simple(`${first.type};`);
  else if (first.type === "checked") unsupported(first, "`checked`, which throws an exception on overflow,");
  else if (first.type === "unchecked" && second) writeBlock(second, context, writer);
  else {
    const variables = node.type === "local_declaration_statement" && childOfType(node, "variable_declaration");
    if (!variables || childOfType(node, "using")) unsupportedNode(node);
    for (const code of declareLocals(variables, modifiersOf(node).includes("const"), context)) simple(`${code};`);
  }
}

function writeBlock(node: SyntaxNode, context: Context, writer: Writer): void {
  writer.write("{", node);
  writeInside(node, context, writer);
  writer.write("}", endOf(node));
}

const compoundWriters = (): Record<string, typeof writeBlock> => ({
  block: writeBlock,
  if_statement: writeIf,
  while_statement: writeWhile,
  do_statement: writeDo,
  for_statement: writeFor,
  foreach_statement: writeForeach,
  switch_statement: writeSwitch,
});

/** A function's block, or the expression after its `=>`. */
export function writeBody(body: SyntaxNode, context: Context, writer: Writer): void {
  const [, value = body] = body.children;
  if (body.type === "block") writeContents(body, context, writer);
  else {
    reporting(context, () => {
      const isVoid = context.unit.result === VOID;
      const code = isVoid ? `${effectOf(expressionOf(value), context)};` : returning(value, context, value);
      writeHead(code, value, value.end, context, writer);
    });
  }
}
