export interface Source {
  name: string;
  /** With no byte order mark, and with "\n" for every line break. */
  text: string;
  lineStarts: number[];
  comments: Span[];
  /** Each `#if` to `#endif` that depends on a symbol which only the C# project knows. */
  undecided: { start: number; end: number; symbol: string }[];
}

export interface Span {
  source: Source;
  start: number;
  end: number;
}

/** A plain copy of a tree-sitter node, which needs no freeing. */
export interface SyntaxNode extends Span {
  type: string;
  field: string | null;
  children: readonly SyntaxNode[];
}

export const textOf = ({ source, start, end }: Span) => source.text.slice(start, end);

export const spanning = (first: Span, last: Span): Span => ({
  source: first.source,
  start: first.start,
  end: last.end,
});

export const field = (node: SyntaxNode, name: string) => node.children.find((child) => child.field === name);

export const childOfType = (node: SyntaxNode, type: string) => node.children.find((child) => child.type === type);

export const childrenOfType = (node: SyntaxNode, type: string) => node.children.filter((child) => child.type === type);

export const childAfter = (node: SyntaxNode, type: string) =>
  node.children.find((_, at) => node.children[at - 1]?.type === type);

export const modifiersOf = (node: SyntaxNode) => childrenOfType(node, "modifier").map(textOf);

/** `@class` and `cl\u0061ss` both name `class`. */
export const identifierOf = (span: Span) =>
  textOf(span)
    .replace(/^@/, "")
    .replace(/\\u[\da-fA-F]{4}|\\U000[\da-fA-F]{5}/g, (code) => String.fromCodePoint(Number(`0x${code.slice(2)}`)));

export function nameOf(node: SyntaxNode): string {
  const name = field(node, "name");
  return name ? identifierOf(name) : "";
}

/** A type or a dotted name, with no spaces or comments. */
export const spellingOf = (node: SyntaxNode): string =>
  node.children.length > 0 ? node.children.map(spellingOf).join("") : identifierOf(node);

/** The number of leading items that pass a test which, once failed, fails for the rest. */
export function countWhile<Item>(items: Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const lineOf = ({ source, start }: Span) => countWhile(source.lineStarts, (lineStart) => lineStart <= start);
