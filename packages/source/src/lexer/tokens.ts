import { Lexer, type Token } from "./lexer.ts";

// Each match is the first character of a token.
const LANDMARKS = /["'#]|\/(?=[/*])|%(?=:)/g;
const LANDMARKS_AND_BRACES = /["'#{};]|\/(?=[/*])|%(?=[:>])|<(?=[%<])/g;

/** Every token but the comments. */
export function* tokenize(source: string): Generator<Token> {
  const lexer = new Lexer(source);
  for (let token = lexer.next(); token; token = lexer.next()) if (token.kind !== "comment") yield token;
}

function nextLandmark(lexer: Lexer, stops: RegExp): Token | undefined {
  lexer.skipTo(stops);
  return lexer.next();
}

/** The tokens of directives. The code between them is passed over quickly. */
export function* directiveTokens(source: string): Generator<Token> {
  const lexer = new Lexer(source);
  for (let token = nextLandmark(lexer, LANDMARKS); token; token = nextLandmark(lexer, LANDMARKS))
    if (token.inDirective && token.kind !== "comment") yield token;
}

export const isBraceOrSemicolon = ({ text }: Token) => text === "{" || text === "}" || text === ";";

/** The same, with the braces and semicolons between them: enough to find functions. */
export function* outline(source: string): Generator<Token> {
  const lexer = new Lexer(source);
  for (let token = nextLandmark(lexer, LANDMARKS_AND_BRACES); token; token = nextLandmark(lexer, LANDMARKS_AND_BRACES))
    if (token.inDirective ? token.kind !== "comment" : isBraceOrSemicolon(token)) yield token;
}

/** The text as the preprocessor reads it: lines joined, and each comment a space. Line numbers are not kept. */
export function withoutComments(source: string): string {
  const lexer = new Lexer(source);
  const { text } = lexer.joined;
  let [kept, from] = ["", 0];
  for (let token = nextLandmark(lexer, LANDMARKS); token; token = nextLandmark(lexer, LANDMARKS)) {
    if (token.kind !== "comment") continue;
    kept += `${text.slice(from, lexer.at - token.text.length)} `;
    from = lexer.at;
  }
  kept += text.slice(from);
  return text.includes("\r") ? kept.replace(/\r\n?/g, "\n") : kept;
}

/** Whether a word that followed this text would lie in a comment, a literal or the message of an `#error`. */
export function endsInProse(source: string): boolean {
  const lexer = new Lexer(`${source}x`);
  let last: Token | undefined;
  for (let token = nextLandmark(lexer, LANDMARKS); token; token = nextLandmark(lexer, LANDMARKS)) last = token;
  return last !== undefined && last.end > source.length && last.kind !== "name" && last.kind !== "number";
}
