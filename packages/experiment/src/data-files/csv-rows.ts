import { badInput } from "@clplay/protocol/errors";
import Papa from "papaparse";
import type { DataFile } from "./data-file.ts";

/** The rows of a larger block outlive the heap's nursery, which triples the time. */
const BLOCK_BYTES = 2 ** 14;
const MOST_CELL_CHARACTERS = 2 ** 20;

/** Stands for a lone pair of quotes, which is how a missing value is written in a single column. */
export const MISSING = "\0";

/** A row or, where it is `unfinished`, as much of a long one as is in memory. */
export type TakeCells = (cells: string[], line: number, unfinished: boolean) => void;

/** What a spreadsheet shows in place of a value, in any language: `#NV`, `#DIV/0!`, `#####`. */
const ERROR_CELL = /^\s*#(#+|[¡¿\p{Lu}\p{Lo}][\p{Lu}\p{Lo}\d/._]+|[^\s,;|]+[!?])(\s*$|[,;|\s]+($|[^\p{L}\s,;|]))/u;

/** These are errors whatever follows them, as in `#N/A Invalid Security`. */
const SURE_ERROR = /^\s*#(N\/[A-Z]\b|[\p{Lu}\d/]+[!?])/u;

const isComment = (line: string) => /^\s*#/.test(line) && !ERROR_CELL.test(line) && !SURE_ERROR.test(line);
const isPassedOver = (line: string) => isComment(line) || /^"?sep=."?[,;\t]*$/i.test(line);

const textAt = (file: DataFile, offset: number) => new TextDecoder().decode(file.read(offset, BLOCK_BYTES));

/** NumPy writes its header as a comment. */
export const commentsAbove = (file: DataFile, line: number) =>
  textAt(file, 0)
    .split(/\r\n|[\r\n]/, line - 1)
    .filter(isComment);

/** `1,5 2,5` is parted by its space. `1, 5` is not, and in `1 234,5` the space may part thousands. */
const hasDecimalCommas = (row: string) =>
  /\S +\S/.test(row) && !/(^|\D),|,(\D|$)|,\S*,|(^|,)-?\d{1,3} \d{3}\b/.test(row);

/** The first line may declare the delimiter. Otherwise the last row of data decides it. */
export function delimiterOf(file: DataFile): { delimiter: string; isDeclared: boolean } {
  const declared = /^"?sep=([^\w\r\n".#+-])"?[,;\t]*[\r\n]/i.exec(textAt(file, 0))?.[1];
  if (declared) return { delimiter: declared, isDeclared: true };
  let last: string | undefined;
  // Blocks overlap, since each starts within a line.
  for (let end = file.size; last === undefined && end > 0; end -= BLOCK_BYTES / 2) {
    const lines = textAt(file, Math.max(0, end - BLOCK_BYTES)).split(/[\r\n]+/);
    const whole = end > BLOCK_BYTES && lines[1] ? lines.slice(1) : lines;
    last = whole.findLast((line) => /\d|nan|inf/i.test(line) && !isPassedOver(line));
  }
  const row = last?.replace(/"[^"]*"/g, "0") ?? "";
  const delimiter = [";", "\t", "|", ...(hasDecimalCommas(row) ? [] : [","])].find((candidate) =>
    row.includes(candidate),
  );
  return { delimiter: delimiter ?? (/\S +\S/.test(row) ? " " : ","), isDeclared: false };
}

function rowsOf(text: string, delimiter: string, startsWithinRow: boolean): string[][] {
  let lines = text.split("\n");
  if (/[#="]/.test(text))
    lines = lines.map((line, at) =>
      line === '""' ? MISSING : (at > 0 || !startsWithinRow) && isPassedOver(line) ? "" : line,
    );
  if (delimiter === " ") lines = lines.map((line) => line.trim().replace(/ {2,}/g, " "));
  if (text.includes('"')) return Papa.parse<string[]>(lines.join("\n"), { delimiter, newline: "\n" }).data;
  return text.includes(delimiter) ? lines.map((line) => line.split(delimiter)) : lines.map((line) => [line]);
}

/** Goes through a file's rows, a block at a time. Comments come as empty rows. */
export function eachRow(file: DataFile, delimiter: string, take: TakeCells): void {
  const decoder = new TextDecoder();
  let [rest, line, startsWithinRow] = ["", 1, false];
  for (let offset = 0; offset < file.size; offset += BLOCK_BYTES) {
    const bytes = file.read(offset, BLOCK_BYTES);
    if (bytes.includes(0)) throw badInput("it has NUL bytes: it is UTF-16, or not text. Save it as UTF-8");
    const isLast = offset + BLOCK_BYTES >= file.size;
    // A CR at the block's end waits for its LF.
    const text = (rest + decoder.decode(bytes, { stream: !isLast }) + (isLast ? "\n" : "")).replace(
      /\r\n|\r(?!$)/g,
      "\n",
    );
    const lineEnd = text.lastIndexOf("\n");
    const end = lineEnd >= 0 || isPassedOver(text) ? lineEnd : lastDelimiter(text, delimiter);
    rest = text.slice(end + 1);
    if (rest.length > MOST_CELL_CHARACTERS)
      throw badInput(`line ${line} has a cell or a comment that is over 1 MiB long`);
    if (end < 0) continue;
    const rows = rowsOf(text.slice(0, end), delimiter, startsWithinRow);
    startsWithinRow = lineEnd < 0;
    for (const cells of rows.length > 0 ? rows : [[]]) take(cells, startsWithinRow ? line : line++, startsWithinRow);
  }
}

/** The last one that is not within quotes. */
function lastDelimiter(text: string, delimiter: string): number {
  const at = text.lastIndexOf(delimiter);
  const isQuoted = text.slice(0, at).split('"').length % 2 === 0;
  return isQuoted ? text.lastIndexOf(delimiter, text.lastIndexOf('"', at)) : at;
}
