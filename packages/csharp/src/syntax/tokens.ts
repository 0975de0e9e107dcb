import type { TypeName } from "./expression.ts";
import { type Span, type SyntaxNode, spanning, spellingOf } from "./node.ts";
import { quote, unsupported } from "./refusal.ts";

/** Nodes whose grouping is redone. Any other node counts as one token. */
const REGROUPED = new RegExp(
  `^(${[
    "(binary|cast|(pre|post)fix_unary|parenthesized|conditional|assignment|invocation|declaration)_expression",
    "((member|element)_access|element_binding|is|is_pattern|switch|checked|collection|initializer)_expression",
    "(constant|relational|negated|and|or|parenthesized|type|declaration|recursive)_pattern",
    "(bracketed_|type_)?argument_list|argument|(qualified|generic)_name|(pointer|array|nullable)_type",
    "array_rank_specifier|switch_expression_arm|when_clause|(collection|expression)_element",
  ].join("|")})$`,
);

function flatten(root: SyntaxNode): SyntaxNode[] {
  const tokens: SyntaxNode[] = [];
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    const last = tokens.at(-1);
    const isGenericCall = node.type === "generic_name" && /^\s*\(/.test(node.source.text.slice(node.end));
    if (REGROUPED.test(node.type) && !isGenericCall) {
      for (const child of node.children.toReversed()) waiting.push(child);
    } else if (last?.end === node.start && /^(>>>?=?|>=|&&)$/.test(last.type + node.type)) {
      tokens[tokens.length - 1] = { ...last, type: last.type + node.type, end: node.end };
    } else tokens.push(node);
  }
  return tokens;
}

export class Tokens {
  private readonly tokens: SyntaxNode[];
  private position = 0;

  constructor(private readonly root: SyntaxNode) {
    this.tokens = flatten(root);
  }

  /** The type of a token ahead, or "" past the end. */
  peek(ahead = 0): string {
    return this.tokens[this.position + ahead]?.type ?? "";
  }

  next(): SyntaxNode {
    return this.tokens[this.position++] ?? this.fail();
  }

  take(type: string): boolean {
    const found = this.peek() === type;
    if (found) this.position++;
    return found;
  }

  expect(type: string): void {
    if (!this.take(type)) this.fail();
  }

  /** The next token, to start a span with. */
  get here(): Span {
    return this.tokens[this.position] ?? this.root;
  }

  since(start: Span): Span {
    return spanning(start, this.tokens[this.position - 1] ?? start);
  }

  /** How many tokens ahead spell a type. */
  typeLength(ahead: number): number {
    if (!/^(identifier|(predefined|implicit)_type|alias_qualified_name)$/.test(this.peek(ahead))) return 0;
    let length = 1;
    while ([". identifier", "[ ]"].includes(`${this.peek(ahead + length)} ${this.peek(ahead + length + 1)}`)) {
      length += 2;
    }
    return length;
  }

  typeName(): TypeName {
    const start = this.here;
    const spelling = Array.from({ length: this.typeLength(0) }, () => spellingOf(this.next())).join("");
    return { ...this.since(start), spelling };
  }

  /** Reads items with commas between them, up to and including the closing token. */
  list<Item>(close: string, read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.take(close)) {
      items.push(read());
      if (this.peek() !== close) this.expect(",");
    }
    return items;
  }

  fail(): never {
    unsupported(this.here, `${quote(this.here)} in ${quote(this.root)}`);
  }
}
