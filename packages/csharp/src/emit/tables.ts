import { commentsBetween } from "../syntax/comments.ts";
import type { Expression } from "../syntax/expression.ts";
import { childOfType, type SyntaxNode } from "../syntax/node.ts";
import { quote, refuse, unsupported } from "../syntax/refusal.ts";
import { expressionOf } from "../syntax/regroup.ts";
import { implicitly } from "../values/convert.ts";
import { literal } from "../values/literals.ts";
import { sharedName, type Type } from "../values/types.ts";
import type { Context } from "./context.ts";
import { translate } from "./expressions.ts";
import { type Line, linesOfComments, originOf } from "./writer.ts";

function elementText(item: Expression, type: Type, context: Context): string {
  const value = implicitly(translate(item, context), type, item);
  if (value.known === undefined) refuse(item, `A table's elements must be constants, and ${quote(item)} is not`);
  return value.isConstant ? value.text : literal(value.known, type).text;
}

/** An array with fixed elements goes to constant memory, in the rows that the C# has. */
export function tableLines(name: string, type: Type, initialiser: SyntaxNode, context: Context) {
  const isCreation = initialiser.type.endsWith("array_creation_expression");
  const list = expressionOf((isCreation && childOfType(initialiser, "initializer_expression")) || initialiser);
  if (list.kind !== "list" || list.items.length === 0) {
    unsupported(initialiser, `The array ${quote(initialiser)}`, "List its elements, or pass it to Run as an argument.");
  }
  const { length } = list.items;
  const lines: Line[] = [
    { depth: 0, code: `constant ${sharedName(type)} ${name}[${length}] = {`, origin: originOf(initialiser) },
  ];
  let position = initialiser.start;
  const addComments = (upTo: number) => {
    for (const comment of linesOfComments(commentsBetween(list.source, position, upTo), 1)) {
      const row = lines.at(-1);
      const trails = row?.depth === 1 && !row.comment && row.origin?.line === comment.origin?.line;
      if (trails && comment.comment?.startsWith("//")) row.comment = comment.comment;
      else lines.push(comment);
    }
    position = upTo;
  };
  for (const item of list.items) {
    addComments(item.start);
    const [code, origin, row] = [`${elementText(item, type.inner ?? type, context)},`, originOf(item), lines.at(-1)];
    if (row?.depth === 1 && !row.comment && row.origin?.line === origin.line) row.code += ` ${code}`;
    else lines.push({ depth: 1, code, origin });
  }
  addComments(list.end);
  lines.push({ depth: 0, code: "};" });
  return { lines, length };
}
