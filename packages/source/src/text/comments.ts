const LINE_SPLICE = /(?:\\|\?\?\/)[ \t\f\v]*\n/g;
// As in clang, a quote that is never closed ends with its line, and nothing inside <…> or #error starts a comment.
const LITERAL_OR_COMMENT =
  /"[^"\n]*"?|'[^'\n]*'?|include[ \t]*<[^>\n]*|#[ \t]*(?:error|warning)\b[^\n]*|\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g;

export const withLinesJoined = (text: string) => text.replace(/\r\n?/g, "\n").replace(LINE_SPLICE, "");

/** The text as the preprocessor reads it: lines joined, and each comment a space. Line numbers are not kept. */
export function withoutComments(source: string): string {
  const text = withLinesJoined(source);
  // Escapes are masked first, because a pattern that steps over each of them overflows the stack on a long string.
  const masked = text.replace(/\\["'\\]/g, "__");
  let [kept, from] = ["", 0];
  for (const { 0: match, index } of masked.matchAll(LITERAL_OR_COMMENT)) {
    if (!match.startsWith("/")) continue;
    kept += `${text.slice(from, index)} `;
    from = index + match.length;
  }
  return kept + text.slice(from);
}
