import type { Pattern } from "../syntax/expression.ts";
import { childOfType, childrenOfType, field, type SyntaxNode } from "../syntax/node.ts";
import { quote, refuse, required, unsupported } from "../syntax/refusal.ts";
import { expressionOf, patternOf } from "../syntax/regroup.ts";
import { castTo } from "../values/code.ts";
import { literal } from "../values/literals.ts";
import { BOOL, INT } from "../values/types.ts";
import type { Value } from "../values/value.ts";
import { type Context, findLocal, nested } from "./context.ts";
import { translate } from "./expressions.ts";
import { patternConstant } from "./patterns.ts";
import { declareFunctions, endOf, reporting, writeHead, writeStatements } from "./statements.ts";
import type { Writer } from "./writer.ts";

const statementsOf = ({ children }: SyntaxNode) => children.slice(children.findIndex(({ type }) => type === ":") + 1);

/** Errs toward no: it is there to catch a forgotten `break`, which C would let fall through. */
function runsOn(node: SyntaxNode | undefined): boolean {
  if (node?.type === "block") return runsOn(node.children.at(-2));
  if (node?.type === "if_statement") return runsOn(field(node, "consequence")) || runsOn(field(node, "alternative"));
  return !node || node.type === "expression_statement" || node.type === "local_declaration_statement";
}

function labelsOf(pattern: Pattern, subject: Value, context: Context, at: SyntaxNode): string[] {
  if (pattern.kind === "||")
    return [pattern.left, pattern.right].flatMap((side) => labelsOf(side, subject, context, at));
  if (pattern.kind !== "compare" || pattern.operator !== "==") {
    unsupported(at, `The case ${quote(at)}`, "Use constants, if statements or a switch expression.");
  }
  const { known = 0n, text } = patternConstant(pattern, subject, context);
  // A local const is no constant to C, but a macro is.
  const isSpelled =
    pattern.value.kind === "name"
      ? !findLocal(context, pattern.value.name)
      : /^(member|token)$/.test(pattern.value.kind);
  return [`case ${isSpelled ? text : literal(known, subject.type).text}:`];
}

function writeSection(section: SyntaxNode, subject: Value, context: Context, writer: Writer): void {
  const [keyword, label = section] = section.children;
  const guard = childOfType(section, "when_clause");
  if (guard) unsupported(guard, `The guard ${quote(guard)}`, "Use if statements or a switch expression.");
  writer.before(section);
  const labels = keyword?.type === "default" ? ["default:"] : labelsOf(patternOf(label), subject, context, label);
  for (const code of labels) writer.write(code, section);
  writer.after(childOfType(section, ":") ?? section);
  const start = writer.lines.length;
  const statements = statementsOf(section);
  writer.indented(() => writeStatements(statements, context, writer));
  const last = statements.findLast(({ type }) => type !== "local_function_statement");
  if (last && runsOn(last)) refuse(section, "This case runs into the next one", "End it with break.");
  // In C, a declaration cannot follow a label.
  const [labelLine, first] = [writer.lines[start - 1], writer.lines.slice(start).find(({ code }) => code)];
  if (labelLine && /^(?!return)\w[\w ]* \*?@/.test(first?.code ?? "")) labelLine.code += ";";
}

export function writeSwitch(node: SyntaxNode, outer: Context, writer: Writer): void {
  const [value, body] = [required(node, "value"), required(node, "body")];
  const subject = translate(expressionOf(value), outer);
  if (subject.type.kind === "real") unsupported(value, `A switch on a ${subject.type.name}`, "Use if statements.");
  writeHead(
    `switch (${(subject.type === BOOL ? castTo(INT, subject) : subject).text}) {`,
    node,
    value.end,
    outer,
    writer,
  );
  const context = nested(outer, true);
  const sections = childrenOfType(body, "switch_section");
  for (const section of sections) declareFunctions(statementsOf(section), section.children[0] ?? section, context);
  writer.indented(() => {
    for (const section of sections) reporting(context, () => writeSection(section, subject, context, writer));
    writer.commentsUpTo(node, node.end);
  });
  writer.write("}", endOf(node));
}
