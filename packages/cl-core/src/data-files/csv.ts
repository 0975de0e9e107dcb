import type { BufferInfo, Layout, Value } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import Papa from "papaparse";
import { type Content, type Elements, formatScalar, listed, parseValue, slotAt } from "../data/index.ts";

/** Where semicolons or tabs part the cells, a comma within one is a decimal comma. */
function splitCells(text: string): { rows: string[][]; commaIsDecimal: boolean } {
  const lastLine = text
    .trimEnd()
    .slice(text.trimEnd().lastIndexOf("\n") + 1)
    .replace(/"[^"]*"/g, "");
  const delimiter = [";", "\t", "|", ","].find((candidate) => lastLine.includes(candidate));
  if (!delimiter && /\S +\S/.test(lastLine))
    return { rows: text.split("\n").map((line) => line.trim().split(/ +/)), commaIsDecimal: false };
  return {
    rows: Papa.parse<string[]>(text, { delimiter: delimiter ?? ",", newline: "\n" }).data,
    commaIsDecimal: delimiter !== undefined && delimiter !== ",",
  };
}

/** Rows of numbers, read row by row. Titles and a header above them, comments and empty rows and columns are passed over. */
export function readCsv(bytes: Uint8Array, layout: Layout): Content {
  if (bytes.includes(0)) throw badInput("it has NUL bytes: it is UTF-16, or not text. Save it as UTF-8");
  const { rows, commaIsDecimal } = splitCells(new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n"));
  const values: Value[] = [];
  let columns: number[] | undefined;
  let grouped: string | undefined;
  let [hasDecimalComma, hasDecimalPoint] = [false, false];
  for (const [at, row] of rows.entries()) {
    const filled = [...row.keys()].filter((column) => row[column]?.trim());
    const cells = filled.map((column) => row[column]?.trim() ?? "");
    if (cells.length === 0 || cells[0]?.startsWith("#")) continue;
    const parsed = cells.map((cell) => parseValue(commaIsDecimal ? cell.replace(",", ".") : cell));
    if (!columns && cells.every((cell, column) => parsed[column] === undefined && !/^[-+(]?\W?[\d.]/.test(cell)))
      continue;
    columns ??= filled;
    if (String(filled) !== String(columns))
      throw badInput(`line ${at + 1} has an empty cell, or not the ${columns.length} values of the rows above`);
    for (const [column, value] of parsed.entries()) {
      const cell = cells[column] ?? "";
      if (value === undefined)
        throw badInput(`line ${at + 1}: "${cell.slice(0, 40)}" is not a plain number such as -1234.5`);
      if (/^-?[1-9]\d{0,2},\d{3}$/.test(cell)) grouped ??= `line ${at + 1}: "${cell}"`;
      else hasDecimalComma ||= cell.includes(",");
      hasDecimalPoint ||= cell.includes(".");
      values.push(value);
    }
  }
  if (!columns) throw badInput("it has no numbers");
  if (grouped && !hasDecimalComma)
    throw badInput(`${grouped} could have a decimal comma or a thousands separator. Write numbers as 1234.5`);
  if (hasDecimalComma && hasDecimalPoint)
    throw badInput("it has both points and commas within numbers. Write numbers as 1234.5");
  const width = columns.length / layout.slots.length;
  const height = values.length / columns.length;
  const content = listed(layout, values.length, (index) => values[index] ?? 0);
  return { ...content, shape: Number.isInteger(width) && width > 1 && height > 1 ? [width, height] : undefined };
}

/** A cell that starts as a formula would be run by a spreadsheet. */
export const toCsv = (rows: (string | number)[][]) =>
  `${Papa.unparse(rows, { escapeFormulae: /^[=+@\t\r]|^-(?![\d.]+(e[-+]?\d+)?$)/, newline: "\n" })}\n`;

/** A grid of scalars keeps its rows; anything else has one element to a row, under a header if it has several parts. */
export const csvHeader = ({ layout }: BufferInfo) =>
  layout.slots.length > 1 ? toCsv([layout.slots.map(({ path }) => path)]) : "";

export function csvRows({ layout, shape }: BufferInfo, elements: Elements, firstElement: number): string {
  const perRow = layout.slots.length === 1 && shape && shape.length > 1 ? (shape[0] ?? 1) : layout.slots.length;
  const first = firstElement * layout.slots.length;
  const cells = Array.from(
    { length: elements.length },
    (_, at) =>
      formatScalar(elements.get(at), slotAt(layout, at).scalar) + ((first + at + 1) % perRow === 0 ? "\n" : ","),
  );
  return cells.join("");
}
