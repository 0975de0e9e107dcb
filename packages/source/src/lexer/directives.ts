import { expectsFile, type Token } from "./lexer.ts";
import { directiveTokens } from "./tokens.ts";

export interface Directive {
  /** What follows the `#`: a word such as `define`, the number of a line marker, or nothing. */
  name: string;
  operands: Token[];
  start: number;
  end: number;
}

export const startsDirective = ({ inDirective, firstOnLine }: Token) => inDirective && firstOnLine;

/** Every directive, whichever way the conditions go. */
export function* directivesIn(source: string): Generator<Directive> {
  let directive: Directive | undefined;
  for (const token of directiveTokens(source)) {
    if (token.firstOnLine || !directive) {
      if (directive) yield directive;
      directive = { name: "", operands: [], start: token.start, end: token.end };
    } else if (directive.name) directive.operands.push(token);
    else directive.name = token.text;
    directive.end = token.end;
  }
  if (directive) yield directive;
}

/** How a directive changes the number of open conditions. */
export const nestingOf = ({ name }: Directive) => (name === "endif" ? -1 : Number(/^if(n?def)?$/.test(name)));

/** The tokens that stand where a directive takes a file: its name, or the start of a macro that gives one. */
export function fileOperandsOf({ name, operands }: Directive): Token[] {
  const words = ["#", name, ...operands.map(({ text }) => text)];
  return operands.filter((_, at) => expectsFile(words, at + 2));
}
