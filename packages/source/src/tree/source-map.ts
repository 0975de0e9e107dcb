import type { Diagnostic } from "@clplay/protocol";
import { type Token, tokenize } from "../lexer/index.ts";

export type Place = Pick<Diagnostic, "file" | "line" | "column" | "endColumn">;

const MARKER = /^# (\d+) "(.*)"[ \d]*$/;
/** A macro's call can go on over several lines, and clang prints what it expands to on the first. */
const MOST_LINES = 40;
const MOST_PAIRS = 4_000_000;

/** For each token of `made`, the index of the same token in `written`, as in a longest common subsequence; else -1. */
function align(made: Token[], written: Token[]): number[] {
  const width = written.length + 1;
  const matches = made.map(() => -1);
  if (made.length * width > MOST_PAIRS) return matches;
  const longest = new Uint16Array((made.length + 1) * width);
  const at = (row: number, column: number) => longest[row * width + column] ?? 0;
  const isSame = (row: number, column: number) => made[row]?.text === written[column]?.text;
  // What follows a macro's call is as it was written, though the macro may make the same tokens.
  let [rows, columns] = [made.length, written.length];
  while (rows > 0 && columns > 0 && isSame(rows - 1, columns - 1)) matches[--rows] = --columns;
  for (let row = rows - 1; row >= 0; row--) {
    for (let column = columns - 1; column >= 0; column--)
      longest[row * width + column] = isSame(row, column)
        ? at(row + 1, column + 1) + 1
        : Math.max(at(row + 1, column), at(row, column + 1));
  }
  for (let [row, column] = [0, 0]; row < rows && column < columns; ) {
    if (isSame(row, column)) matches[row++] = column++;
    else if (at(row + 1, column) >= at(row, column + 1)) row++;
    else column++;
  }
  return matches;
}

/** The tokens of a text's first line, and of the next ones while a call on it is open. */
function firstLineOf(text: string): Token[] {
  const tokens: Token[] = [];
  let depth = 0;
  for (const token of tokenize(text)) {
    if (token.firstOnLine && tokens.length > 0 && (token.inDirective || (depth <= 0 && token.text !== "("))) break;
    tokens.push(token);
    depth = Math.max(0, depth + Number(token.text === "(") - Number(token.text === ")"));
  }
  return tokens;
}

/**
 * Leads from the output of `clang -E` back to the user's files. Its markers give the line. Within that, tokens are
 * matched with those that the user wrote, and what a macro has made goes to that macro's name.
 */
export class SourceMap {
  private readonly lines: { start: number; text: string; path: string; line: number }[] = [];

  /** `fileAt` takes a path as clang printed it. */
  constructor(
    private readonly preprocessed: string,
    private readonly fileAt: (path: string) => { name: string; text?: string },
  ) {
    let [start, path, line] = [0, "", 1];
    for (const text of preprocessed.split("\n")) {
      const [, number, name] = MARKER.exec(text) ?? [];
      if (name !== undefined) [path, line] = [name.replace(/\\(.)/g, "$1"), Number(number) - 1];
      else if (text.trim() !== "") this.lines.push({ start, text, path, line });
      line++;
      start += text.length + 1;
    }
  }

  /** The lines that a range has text on. */
  linesOf({ start, end }: { start: number; end: number }): Place[] {
    const [first, last] = [start, start + this.preprocessed.slice(start, end).trimEnd().length - 1];
    return this.lines
      .filter((line) => line.start <= last && line.start + line.text.length > first)
      .map(({ path, line }) => ({ file: this.fileAt(path).name, line }));
  }

  placeOf(range: { start: number; end: number }): Place {
    const at = this.lines.findLastIndex(({ start }) => start <= range.start);
    const [own, next] = [this.lines[at], this.lines[at + 1]];
    if (!own) return {};
    const { name: file, text: whole = "" } = this.fileAt(own.path);
    const count =
      next?.path === own.path && next.line > own.line ? Math.min(next.line - own.line, MOST_LINES) : MOST_LINES;
    const text = whole
      .split("\n")
      .slice(own.line - 1, own.line - 1 + count)
      .join("\n");
    const [made, written] = [[...tokenize(own.text)], firstLineOf(text)];
    const matches = align(made, written);
    const first = made.findIndex(({ end }) => own.start + end > range.start);
    const last = made.findLastIndex(({ start }) => own.start + start < range.end);

    const [from = -1, to = -1] = [matches[first], matches[last]];
    const spelt = (tokens: Token[]) => tokens.map((token) => token.text).join(" ");
    const isAsWritten =
      from >= 0 && to >= 0 && spelt(made.slice(first, last + 1)) === spelt(written.slice(from, to + 1));
    // A name that was written and is gone is a macro's.
    const isMacro = (token: Token, index: number) => token.kind === "name" && !matches.includes(index);
    const before = Math.max(-1, ...matches.slice(0, first));
    const macro =
      written.find((token, index) => index === before + 1 && isMacro(token, index)) ??
      written.findLast((token, index) => index <= before && isMacro(token, index)) ??
      written.find(isMacro);
    const opening =
      from >= 0 && (isAsWritten || made[first]?.kind === "name") ? written[from] : (macro ?? written[from]);
    if (!opening) return { file, line: own.line };

    const closing = opening === written[from] ? (written[to] ?? opening) : opening;
    const above = text.slice(0, opening.start).split("\n");
    const column = (above.at(-1) ?? "").length + 1;
    const [marked = ""] = text.slice(opening.start, closing.end).split("\n");
    return { file, line: own.line + above.length - 1, column, endColumn: column + marked.length };
  }
}
