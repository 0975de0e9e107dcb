import type { Layout, Value } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import Papa from "papaparse";
import { type Content, checkRowLength, listed, parseValue } from "../data/index.ts";

/** A spreadsheet's errors, such as `#N/A` and `#DIV/0!`, are cells. */
const isComment = (line: string) => /^\s*#(?!N\/A|[A-Z/0]+[!?])/.test(line);

/** What stands for a number, however badly, is never part of a title or a header. */
const LIKE_A_NUMBER = /^\s*([-+(]?[^\w[]?[\p{Nd}.]|#|(n\/?a|null|none|[-?])\s*$)/iu;

/** The last row of data decides the delimiter. */
function splitCells(text: string): { rows: string[][]; delimiter: string } {
  const lines = text.split(/\r\n?|\n/).map((line) => (isComment(line) || /^sep=.$/.test(line) ? "" : line));
  const last = lines.findLast((line) => /\d/.test(line))?.replace(/"[^"]*"/g, "0") ?? "";
  const delimiter = [";", "\t", "|", ","].find((candidate) => last.includes(candidate));
  if (!delimiter && /\S +\S/.test(last)) return { rows: lines.map((line) => line.trim().split(/ +/)), delimiter: " " };
  // A lone pair of quotes is how a missing value is written in a single column.
  const marked = lines.map((line) => (line === '""' ? "n/a" : line)).join("\n");
  const config = { delimiter: delimiter ?? ",", newline: "\n" } as const;
  return { rows: Papa.parse<string[]>(marked, config).data, delimiter: config.delimiter };
}

/** Notes how cells spell their numbers, since `1,234` can only be read by the company it keeps. */
class Spelling {
  /** For each mark: the first cell in which it may part thousands, and whether it is surely decimal in another. */
  private readonly comma = { mark: ",", doubt: "", isDecimal: false };
  private readonly point = { mark: ".", doubt: "", isDecimal: false };

  note(cell: string, line: number): void {
    const use = cell.includes(",") ? this.comma : cell.includes(".") ? this.point : undefined;
    if (!use || use.isDecimal) return;
    if (/^-?[1-9]\d{0,2}[.,]\d{3}$/.test(cell)) use.doubt ||= `line ${line}: "${cell}"`;
    else use.isDecimal = true;
  }

  /** Semicolons come from the places where a point parts thousands. */
  check(delimiter: string): void {
    const { comma, point } = this;
    if (comma.isDecimal && (point.isDecimal || point.doubt))
      throw badInput("it has both points and commas within numbers. Write numbers as 1234.5");
    for (const { mark, doubt, isDecimal } of delimiter === ";" ? [comma, point] : [comma]) {
      if (doubt && !isDecimal)
        throw badInput(`${doubt} has a "${mark}" that may be decimal or part thousands. Write rows as 1234.5,6`);
    }
  }
}

/** The columns to read: those that the first row fills or, under a header that names the fields, in the fields' order. */
function columnsOf(row: string[], header: string[], { slots }: Layout, line: number): number[] {
  const filled = [...row.keys()].filter((column) => row[column]?.trim());
  const names = header.map((name) => name.trim());
  if (filled[0] === 0 && names[0] === "" && filled.slice(1).every((column) => names[column]))
    throw badInput(`line ${line}: the first column has no name, so it may be row numbers. Name it or remove it`);
  const empty = names.find((name, column) => name && column < row.length && !filled.includes(column));
  if (empty && names.filter(Boolean).length > 1) throw badInput(`line ${line} has an empty cell under "${empty}"`);
  const named = slots.map(({ path }) => names.indexOf(path));
  return named.length === filled.length && named.every((column) => filled.includes(column)) ? named : filled;
}

/** Rows of numbers, read row by row. Titles and a header above them, comments and empty rows and columns are passed over. */
export function readCsv(bytes: Uint8Array, layout: Layout): Content {
  if (bytes.includes(0)) throw badInput("it has NUL bytes: it is UTF-16, or not text. Save it as UTF-8");
  const { rows, delimiter } = splitCells(new TextDecoder().decode(bytes));
  const commaIsDecimal = delimiter !== "," && delimiter !== " ";
  const parse = (cell: string) => parseValue(commaIsDecimal ? cell.replace(",", ".") : cell);
  const isWords = (cell: string) => parse(cell) === undefined && !LIKE_A_NUMBER.test(cell);
  // Under a header, "about 1.5" is a faulty value and not one more title.
  const isHeading = (row: string[]) =>
    row.every(isWords) && !(header.length > 0 && row.some((cell) => /\d\.\d/.test(cell)));
  const values: Value[] = [];
  const spelling = new Spelling();
  let header: string[] = [];
  let columns: number[] | undefined;
  for (const [at, row] of rows.entries()) {
    let filled = 0;
    for (const cell of row) if (cell.trim()) filled++;
    if (filled === 0) continue;
    if (!columns && isHeading(row)) {
      header = row;
      continue;
    }
    columns ??= columnsOf(row, header, layout, at + 1);
    for (const column of columns) {
      const cell = row[column]?.trim();
      if (!cell || filled !== columns.length)
        throw badInput(`line ${at + 1} has an empty cell, or not the ${columns.length} values of the rows above`);
      const value = parse(cell);
      if (value === undefined)
        throw badInput(`line ${at + 1}: "${cell.slice(0, 40)}" is not a plain number such as -1234.5`);
      spelling.note(cell, at + 1);
      values.push(value);
    }
  }
  if (!columns) throw badInput("it has no numbers");
  spelling.check(delimiter);
  checkRowLength(columns.length, layout);
  const [width, height] = [columns.length / layout.slots.length, values.length / columns.length];
  const content = listed(layout, values.length, (index) => values[index] ?? 0);
  return { ...content, shape: width > 1 && height > 1 ? [width, height] : undefined };
}
