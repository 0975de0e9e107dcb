import { tokenize } from "../../lexer/index.ts";

const LONGEST_TOKEN = 256;
/** The lexer knows a header's name by the directive before it, which may lie on another line. */
const HEADER = /^<[\w./-]+>/;

/** The token that starts at a column, or else the character there; empty at the end of the line. */
export function tokenAt(line: string, column: number): string {
  const rest = line.slice(column - 1, column - 1 + LONGEST_TOKEN);
  const [token] = tokenize(rest);
  return HEADER.exec(rest)?.[0] ?? rest.slice(0, token?.start === 0 ? token.end : 1);
}

/** The first name that a compiler's message quotes. */
export const quotedIn = (message: string) => /['"]([^'"]{1,256})['"]/.exec(message)?.[1];
