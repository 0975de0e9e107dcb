const LINE_SPLICE = /(?:\\|\?\?\/)[ \t]*\n/g;
// As in clang, a quote that is never closed ends with its line, and nothing inside <…> or #error starts a comment.
const LITERAL_OR_COMMENT =
  /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|include[ \t]*<[^>\n]*|#[ \t]*(?:error|warning)\b.*|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;

/** The text as the preprocessor reads it: lines joined, and each comment a space. Line numbers are not kept. */
export const withoutComments = (text: string) =>
  text
    .replace(/\r\n?/g, "\n")
    .replace(LINE_SPLICE, "")
    .replace(LITERAL_OR_COMMENT, (match) => (match.startsWith("/") ? " " : match));
