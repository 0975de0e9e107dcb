import { isBlank, isDigit, isLetter, isLineEnd, isSingle } from "./characters.ts";
import { JoinedText } from "./joined-text.ts";
import * as ends from "./token-ends.ts";

/** `header` is the `<name>` of an include. `other` is a stray character, or the message of `#error` or `#warning`. */
export type TokenKind = "name" | "number" | "string" | "character" | "header" | "punctuator" | "comment" | "other";

export interface Token {
  kind: TokenKind;
  /** Offsets into the source, in UTF-16 units. */
  start: number;
  end: number;
  /** With line splices removed, and a trigraph or a digraph as what it stands for. */
  text: string;
  /** Whether only comments come before it on its line. A splice or a comment does not end a line. */
  firstOnLine: boolean;
  /** From a directive's `#` to the end of its line. */
  inDirective: boolean;
}

const CAPITAL_L = 76;
const DIGRAPHS = new Map(Object.entries({ "<%": "{", "%>": "}", "<:": "[", ":>": "]", "%:": "#", "%:%:": "##" }));
const INCLUDES = new Set(["include", "include_next", "import", "embed"]);
const FILE_TESTS = new Set(["__has_include", "__has_include_next", "__has_embed"]);

/** Whether the first `count` words of a directive, which start with its `#`, call for a file's name. */
export function expectsFile(words: string[], count = words.length): boolean {
  if (count === 2) return INCLUDES.has(words[1] as string);
  if (count === 4 && words[1] === "pragma" && words[3] === "dependency") return true;
  return count > 2 && words[count - 1] === "(" && FILE_TESTS.has(words[count - 2] as string);
}

/** Splits OpenCL C as clang's preprocessor does, in time that is linear in the text. It expands nothing. */
export class Lexer {
  readonly joined: JoinedText;
  /** Where the last token ends in the joined text. */
  at = 0;
  private readonly text: string;
  private isLineEmpty = true;
  /** The words so far of the directive that is being read. */
  private directive?: string[];
  /** No `>` comes before this offset, so a line full of `<` is searched once. */
  private unclosedUntil = 0;

  constructor(source: string) {
    this.joined = new JoinedText(source);
    this.text = this.joined.text;
  }

  next(): Token | undefined {
    this.skipBlanks();
    const { at: start, isLineEmpty: firstOnLine, joined } = this;
    if (start >= this.text.length) return undefined;
    const kind = this.read(start);
    let text = this.text.slice(start, this.at);
    if (kind === "punctuator" && text.length > 1) text = DIGRAPHS.get(text) ?? text;
    if (kind !== "comment") {
      if (firstOnLine && text === "#") this.directive = [];
      this.directive?.push(text);
      this.isLineEmpty = false;
    }
    const inDirective = this.directive !== undefined;
    return { kind, start: joined.startOf(start), end: joined.endOf(this.at), text, firstOnLine, inDirective };
  }

  /**
   * Outside a directive, passes over all tokens before a pattern's next match, which is far faster than reading them.
   * The pattern must match wherever a comment, a quote or a directive can start.
   */
  skipTo(stops: RegExp): void {
    if (this.directive) this.skipBlanks();
    if (this.directive) return;
    const { text, at: from } = this;
    stops.lastIndex = from;
    this.at = stops.test(text) ? stops.lastIndex - 1 : text.length;
    let before = this.at - 1;
    while (before >= from && isBlank(text.charCodeAt(before))) before--;
    if (before >= from) this.isLineEmpty = isLineEnd(text.charCodeAt(before));
  }

  private skipBlanks(): void {
    const { text } = this;
    let { at } = this;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (isLineEnd(code)) {
        this.isLineEmpty = true;
        this.directive = undefined;
      } else if (!isBlank(code)) break;
    }
    this.at = at;
  }

  private read(at: number): TokenKind {
    const { text, directive } = this;
    if (directive?.length === 2 && (directive[1] === "error" || directive[1] === "warning"))
      return this.take("other", ends.endOfLine(text, at));
    const code = text.charCodeAt(at);
    if (isSingle(code)) return this.take("punctuator", at + 1);
    const isWide = code === CAPITAL_L && (text[at + 1] === '"' || text[at + 1] === "'");
    if (isLetter(code) && !isWide) return this.take("name", ends.endOfName(text, at));
    const quote = isWide ? at + 1 : at;
    const first = text.charAt(quote);
    if (first === '"') return this.take("string", ends.endOfQuote(text, quote));
    if (first === "'") return this.take("character", ends.endOfQuote(text, quote));
    if (isDigit(code) || (first === "." && isDigit(text.charCodeAt(at + 1))))
      return this.take("number", ends.endOfNumber(text, at));
    if (first === "/" && text[at + 1] === "/") return this.take("comment", ends.endOfLine(text, at));
    if (first === "/" && text[at + 1] === "*") return this.take("comment", ends.endOfBlockComment(text, at));
    if (first === "<" && directive && at >= this.unclosedUntil && expectsFile(directive)) {
      this.unclosedUntil = ends.findCloser(text, at, ">".charCodeAt(0));
      if (text[this.unclosedUntil] === ">") return this.take("header", this.unclosedUntil + 1);
    }
    const end = ends.endOfPunctuator(text, at);
    if (end > at) return this.take("punctuator", end);
    if (ends.startsUnicodeName(text, at)) return this.take("name", ends.endOfName(text, at));
    return this.take("other", at + ((text.codePointAt(at) as number) > 0xffff ? 2 : 1));
  }

  private take(kind: TokenKind, end: number): TokenKind {
    this.at = end;
    return kind;
  }
}
