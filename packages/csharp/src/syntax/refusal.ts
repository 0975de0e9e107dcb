import type { Diagnostic } from "@clplay/protocol";
import { field, lineOf, type Span, type SyntaxNode, textOf } from "./node.ts";

export function errorAt(at: Span, message: string, hint?: string): Diagnostic {
  const line = lineOf(at);
  const column = at.start - (at.source.lineStarts[line - 1] ?? 0) + 1;
  const endColumn = column + Math.max(textOf(at).search(/\n|$/), 1);
  return { severity: "error", message, file: at.source.name, line, column, endColumn, ...(hint && { hint }) };
}

/** Ends the translation of one statement or member. */
export class Refusal extends Error {
  constructor(readonly diagnostic: Diagnostic) {
    super(diagnostic.message);
  }
}

export function refuse(at: Span, message: string, hint?: string): never {
  throw new Refusal(errorAt(at, message, hint));
}

export function unsupported(at: Span, construct: string, hint?: string): never {
  refuse(at, `${construct} cannot be translated to OpenCL C`, hint);
}

export function quote(span: Span): string {
  const text = textOf(span)
    .replace(/\s+/g, " ")
    .replace(/\p{Cc}/gu, (control) => JSON.stringify(control).slice(1, -1));
  return `\`${text.length > 60 ? `${text.slice(0, 60)}…` : text}\``;
}

const CONSTRUCTS: [type: RegExp, construct: string, hint?: string][] = [
  [/array_creation|stackalloc/, "The new array", "Pass the array to Run, or make it a static readonly table."],
  [/creation/, "The new object"],
  [/string/, "The string"],
  [/^(throw|try)_/, "Exception handling:", "A kernel has no exceptions. Write an error code to an array."],
  [/lambda|anonymous_method/, "The lambda", "Use a method or a local function."],
  [/^tuple/, "The tuple", "Use separate variables or out parameters."],
];

export function unsupportedNode(node: SyntaxNode): never {
  const [, construct, hint] = CONSTRUCTS.find(([type]) => type.test(node.type)) ?? [];
  unsupported(node, `${construct ?? `The ${node.type.replaceAll("_", " ")}`} ${quote(node)}`, hint);
}

export const required = (node: SyntaxNode, name: string) => field(node, name) ?? unsupportedNode(node);

export function requireDecided({ source, start, end }: Span): void {
  const branch = source.undecided.find((range) => range.start < end && start < range.end);
  if (!branch) return;
  const { symbol } = branch;
  refuse(
    { source, start: branch.start, end: branch.end },
    `This #if depends on ${symbol}, which only the C# project can define`,
    `Put \`#define ${symbol}\` or \`#undef ${symbol}\` at the top of the file.`,
  );
}
