import type { Diagnostic } from "@clplay/protocol";
import type { Node, Parser, Tree } from "web-tree-sitter";
import type { Source, SyntaxNode } from "./node.ts";
import { preprocess } from "./preprocess.ts";
import { errorAt, quote } from "./refusal.ts";

export interface ParsedFile {
  root: SyntaxNode;
  /** The first syntax error. */
  error?: Diagnostic;
}

const NO_CHILDREN: readonly SyntaxNode[] = [];

/** Copies a tree out of WebAssembly's memory, and sets its comments aside. */
function copyTree(tree: Tree, source: Source): SyntaxNode {
  const cursor = tree.walk();
  const read = (): SyntaxNode => {
    const { nodeType: type, currentFieldName: field, startIndex: start, endIndex: end } = cursor;
    return { source, start, end, type, field, children: NO_CHILDREN };
  };
  const root = read();
  const ancestors: SyntaxNode[][] = [];
  for (let node = root; ; ) {
    if (cursor.gotoFirstChild()) {
      const children: SyntaxNode[] = [];
      node.children = children;
      ancestors.push(children);
    } else {
      while (ancestors.length > 0 && !cursor.gotoNextSibling()) {
        cursor.gotoParent();
        ancestors.pop();
      }
      if (ancestors.length === 0) break;
    }
    node = read();
    (node.type === "comment" ? source.comments : ancestors.at(-1))?.push(node);
  }
  cursor.delete();
  return root;
}

function firstError(root: Node, source: Source): Diagnostic {
  let node = root;
  for (let inner: Node | undefined = root; inner; inner = node.children.find((child) => child.hasError)) node = inner;
  const at = { source, start: node.startIndex, end: node.endIndex };
  if (at.start === at.end)
    return errorAt(at, `Syntax error: ${node.isMissing ? `\`${node.type}\`` : "something"} is missing`);
  // When a bracket stays open, the parser gives up on all that surrounds it.
  const count = (type: string) => node.children.filter((child) => child.type === type).length;
  const [opening] = ["[]", "()", "{}"].flatMap(([open = "", close = ""]) =>
    count(open) > count(close) ? (node.children.findLast(({ type }) => type === open) ?? []) : [],
  );
  if (!opening) return errorAt(at, `Syntax error at ${quote(at)}`);
  const bracket = { source, start: opening.startIndex, end: opening.endIndex };
  return errorAt(bracket, `Syntax error: this \`${opening.type}\`, or one after it, is not closed`);
}

export function parse(parser: Parser, name: string, original: string, keep: "first" | "all" = "all"): ParsedFile {
  // C# also ends a comment at Unicode's line separators. The grammar does so at "\r", which counts as no line here.
  const text = original
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .replace(/[\u0085\u2028\u2029]/g, "\r");
  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const source: Source = { name, text, lineStarts, comments: [], undecided: [] };
  const { code, undecided, fault } = preprocess(source, keep);
  source.undecided = undecided;
  const tree = parser.parse(code);
  if (!tree) throw new Error("The C# parser has no grammar");
  try {
    const { hasError } = tree.rootNode;
    if (hasError && keep === "all" && undecided.length > 0) return parse(parser, name, original, "first");
    const root = copyTree(tree, source);
    if (fault) return { root, error: errorAt(fault, `Syntax error at the directive ${quote(fault)}`) };
    return { root, error: hasError ? firstError(tree.rootNode, source) : undefined };
  } finally {
    tree.delete();
  }
}
