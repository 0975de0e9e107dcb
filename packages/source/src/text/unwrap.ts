import { directivesIn, type Token, tokenize } from "../lexer/index.ts";

type Span = [start: number, end: number];

const MOST_PIECES = 256;
const MOST_DECLARING_TOKENS = 24;
const RAW_OPENER = /(?:u8)?R"([^\s()\\]{0,16})\(/y;
const STRINGIFIER = /stringi[fsz]|^(\w+_|m|o?cl|to)?(str|string|quote)$/i;
/** With one of these, it is a declaration of OpenCL's own. */
const OPENCL_WORD = /^(__)?(constant|global|kernel)$/;

function* codeIn(text: string, from = 0): Generator<Token> {
  for (const token of tokenize(text.slice(from)))
    if (!token.inDirective) yield { ...token, start: from + token.start, end: from + token.end };
}

function rawOpenerAt(text: string, at: number) {
  RAW_OPENER.lastIndex = at;
  return RAW_OPENER.exec(text);
}

/** What lies around the content of one raw string, or of several in a row. */
function rawWrapper(text: string, first: Token): Span[] | undefined {
  const spans: Span[] = [];
  for (let token: Token | undefined = first; spans.length < 2 * MOST_PIECES; ) {
    const opener = token && rawOpenerAt(text, token.start);
    if (!token || !opener) return undefined;
    const [opened, closer] = [token.start + opener[0].length, `)${opener[1]}"`];
    const closedAt = text.indexOf(closer, opened);
    if (closedAt < 0) return undefined;
    spans.push([token.start, opened], [closedAt, closedAt + closer.length]);
    const [next, after]: Iterable<Token> = codeIn(text, closedAt + closer.length);
    if (!next) return spans;
    if (next.text === ";" && !after) return [...spans, [next.start, next.end]];
    token = next;
  }
  return undefined;
}

/** The same for calls of a macro. In those, a host writes `\n` where a line must end. */
function macroWrapper(text: string, first: Token): Span[] | undefined {
  const tokens = [...codeIn(text, first.start)];
  const ending = tokens.slice(tokens.at(-1)?.text === ";" ? -2 : -1);
  const holdsCode = tokens.slice(0, -1).some((token) => token.text === ";" || token.text === "{");
  if (tokens[1]?.text !== "(" || ending[0]?.text !== ")" || !holdsCode) return undefined;
  const parts = tokens.flatMap((token, at) =>
    token.text === first.text && (at === 0 || tokens[at - 1]?.text === ")")
      ? tokens.slice(Math.max(0, at - 1), at + 2)
      : [],
  );
  const lineEnds = tokens.filter(({ text: own, end }) => own === "\\" && text[end] === "n");
  return [
    ...[...parts, ...ending].map(({ start, end }): Span => [start, end]),
    ...lineEnds.map(({ start, end }): Span => [start, end + 1]),
  ];
}

const isStringifier = (name: string, above: string) =>
  STRINGIFIER.test(name) ||
  [...directivesIn(above)].some(({ operands }) => operands[0]?.text === name && operands.at(-2)?.text === "#");

function wrapperOf(text: string): Span[] | undefined {
  const declaration: Token[] = [];
  for (const token of codeIn(text)) {
    if (token.kind === "name" && (declaration.at(-1)?.text ?? "=") === "=") {
      const above = text.slice(0, token.start);
      const isCall = /^\s*\(/.test(text.slice(token.end, token.end + 16));
      const spans = rawOpenerAt(text, token.start)
        ? rawWrapper(text, token)
        : isCall && isStringifier(token.text, above) && macroWrapper(text, token);
      if (spans) {
        const hostHeaders = [...directivesIn(above)].filter(({ operands }) => operands[0]?.kind === "header");
        return [...spans, ...[...declaration, ...hostHeaders].map(({ start, end }): Span => [start, end])];
      }
    }
    if (/^[;({]$/.test(token.text) || OPENCL_WORD.test(token.text)) return undefined;
    if (declaration.push(token) > MOST_DECLARING_TOKENS) return undefined;
  }
  return undefined;
}

/**
 * The OpenCL C of a file that a C or C++ host includes as a string: one that is wholly a raw string or a call of a macro
 * such as STRINGIFY, perhaps as a variable's value. The wrapper becomes blanks, so every line and column stays.
 */
export function unwrapped(text: string): string {
  let [result, copiedTo] = ["", 0];
  for (const [from, end] of wrapperOf(text)?.sort(([a], [b]) => a - b) ?? []) {
    const start = Math.max(from, copiedTo);
    result += text.slice(copiedTo, start) + text.slice(start, end).replace(/[^\r\n]/g, " ");
    copiedTo = Math.max(end, copiedTo);
  }
  return result + text.slice(copiedTo);
}
