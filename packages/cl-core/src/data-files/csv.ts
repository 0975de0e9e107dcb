import type { Layout, Value } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import Papa from "papaparse";
import { type Content, checkRowLength, listed, parseValue } from "../data/index.ts";

const isComment = (line: string) => line.trimStart().startsWith("#");

/** The last row of data decides the delimiter. Where that is no comma, a comma within a cell is a decimal comma. */
function splitCells(text: string): { rows: string[][]; commaIsDecimal: boolean } {
  const lines = text.split(/\r\n?|\n/).map((line) => (isComment(line) || /^sep=.$/.test(line) ? "" : line));
  const last = lines.findLast((line) => /\d/.test(line))?.replace(/"[^"]*"/g, "0") ?? "";
  const delimiter = [";", "\t", "|", ","].find((candidate) => last.includes(candidate));
  if (!delimiter && /\S +\S/.test(last))
    return { rows: lines.map((line) => line.trim().split(/ +/)), commaIsDecimal: false };
  return {
    rows: Papa.parse<string[]>(lines.join("\n"), { delimiter: delimiter ?? ",", newline: "\n" }).data,
    commaIsDecimal: delimiter !== undefined && delimiter !== ",",
  };
}

/** Notes how cells spell their numbers, since `1,234` can only be read by the company it keeps. */
class Spelling {
  private grouped?: string;
  private hasComma = false;
  private hasPoint = false;

  note(cell: string, line: number): void {
    this.hasPoint ||= cell.includes(".");
    if (!cell.includes(",")) return;
    if (/^-?[1-9]\d{0,2},\d{3}$/.test(cell)) this.grouped ??= `line ${line}: "${cell}"`;
    else this.hasComma = true;
  }

  check(): void {
    if (this.grouped && !this.hasComma)
      throw badInput(`${this.grouped} could have a decimal comma or a thousands separator. Write numbers as 1234.5`);
    if (this.hasComma && this.hasPoint)
      throw badInput("it has both points and commas within numbers. Write numbers as 1234.5");
  }
}

/** The columns to read: those that the first row fills or, under a header that names the fields, in the fields' order. */
function columnsOf(row: string[], header: string[], { slots }: Layout, line: number): number[] {
  const filled = [...row.keys()].filter((column) => row[column]?.trim());
  const names = header.map((name) => name.trim());
  if (filled[0] === 0 && names[0] === "" && filled.slice(1).every((column) => names[column]))
    throw badInput(`line ${line}: the first column has no name, so it may be row numbers. Name it or remove it`);
  const named = slots.map(({ path }) => names.indexOf(path));
  return named.length === filled.length && named.every((column) => filled.includes(column)) ? named : filled;
}

/** Rows of numbers, read row by row. Titles and a header above them, comments and empty rows and columns are passed over. */
export function readCsv(bytes: Uint8Array, layout: Layout): Content {
  if (bytes.includes(0)) throw badInput("it has NUL bytes: it is UTF-16, or not text. Save it as UTF-8");
  const { rows, commaIsDecimal } = splitCells(new TextDecoder().decode(bytes));
  const parse = (cell: string) => parseValue(commaIsDecimal ? cell.replace(",", ".") : cell);
  const isWords = (cell: string) => parse(cell) === undefined && !/^\s*[-+(]?[^\w[]?[\d.]/.test(cell);
  const values: Value[] = [];
  const spelling = new Spelling();
  let header: string[] = [];
  let columns: number[] | undefined;
  for (const [at, row] of rows.entries()) {
    let filled = 0;
    for (const cell of row) if (cell.trim()) filled++;
    if (filled === 0) continue;
    if (!columns && row.every(isWords)) {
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
  spelling.check();
  checkRowLength(columns.length, layout);
  const [width, height] = [columns.length / layout.slots.length, values.length / columns.length];
  const content = listed(layout, values.length, (index) => values[index] ?? 0);
  return { ...content, shape: width > 1 && height > 1 ? [width, height] : undefined };
}
