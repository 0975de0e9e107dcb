import { countWhile, lineOf, type Source, type Span, textOf } from "./node.ts";

export function commentsBetween({ comments }: Source, from: number, to: number): Span[] {
  const before = (offset: number) => countWhile(comments, ({ start }) => start < offset);
  return comments.slice(before(from), before(to));
}

function spaceBefore({ source: { text }, start }: Span): string {
  let from = start;
  while (/\s/.test(text[from - 1] ?? "")) from--;
  return text.slice(from, start);
}

export const followsBlankLine = (span: Span) => /\n\s*\n/.test(spaceBefore(span));

/** The one-line comment right after a declaration or a statement. */
export function trailingComment({ source, end }: Span): Span | undefined {
  const next = source.comments[countWhile(source.comments, ({ start }) => start < end)];
  const isBeside = next && /^[ \t,]*$/.test(source.text.slice(end, next.start));
  return isBeside && !textOf(next).includes("\n") ? next : undefined;
}

/** The comments between a declaration and the one before it, less those that trail that one. */
export function leadingComments(span: Span, previous: Span): Span[] {
  const trailing = /[;}\w]$/.test(textOf(previous)) ? trailingComment(previous) : undefined;
  return commentsBetween(span.source, trailing?.end ?? previous.end, span.start);
}

/** C reads trigraphs and a backslash at the end of a line even in a comment, and warns of nested comments. */
export const harmless = (comment: string) =>
  comment
    .trimEnd()
    .replace(/[^\P{Cc}\t]|\p{Bidi_Control}/gu, " ")
    .replace(/\?(?=\?[=/'()!<>-])/g, "? ")
    .replace(/\\\s*$/, "\\ .");

/** A comment's lines, less the indentation that the C# around it gave them. */
export function commentLines(comment: Span): string[] {
  const { text, lineStarts } = comment.source;
  const indent = text.slice(lineStarts[lineOf(comment) - 1], comment.start + 1).search(/\S/);
  const written = textOf(comment);
  const safe = written.startsWith("/*") ? written.replace(/(?!^)\/(?=\*)/g, "/ ") : written;
  return safe.split("\n").map((line) => harmless(line.slice(Math.min(indent, line.search(/\S|$/)))));
}
