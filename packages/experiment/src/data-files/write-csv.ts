import type { BufferInfo } from "@clplay/protocol";
import Papa from "papaparse";
import { type Elements, formatScalar, isWide, slotAt } from "../data/index.ts";
import { readsAsOneNumber, takesFractions } from "./csv-numbers.ts";

/** A cell that starts as a formula would be run by a spreadsheet. */
export const toCsv = (rows: (string | number)[][]) =>
  `${Papa.unparse(rows, { escapeFormulae: /^[=+@\t\r]|^-(?![\d.]+(e[-+]?\d+)?$)/, newline: "\n" })}\n`;

/** A grid of scalars keeps its rows; anything else has one element to a row, under a header if it has several parts. */
export const csvHeader = ({ layout }: BufferInfo) =>
  layout.slots.length > 1 ? toCsv([layout.slots.map(({ path }) => path)]) : "";

export function csvRows({ layout, shape }: BufferInfo, elements: Elements, firstElement: number): string {
  const perRow = layout.slots.length === 1 && shape && shape.length > 1 ? (shape[0] ?? 1) : layout.slots.length;
  const start = firstElement * layout.slots.length;
  const pieces = [];
  for (const [first, numbers] of elements.blocks()) {
    const cells = Array.from(elements.read(first, numbers), (number, at) => {
      const { scalar } = slotAt(layout, at);
      const value = isWide(scalar) && !Number.isSafeInteger(number) ? elements.get(first + at) : number;
      return formatScalar(value, scalar) + ((start + first + at + 1) % perRow === 0 ? "\n" : ",");
    });
    pieces.push(cells.join(""));
  }
  // A space keeps a grid whose rows are all like 1,5 from being taken for one column.
  const isDoubtful = (row: string) =>
    firstElement === 0 && layout.slots.length === 1 && readsAsOneNumber(row, takesFractions(layout));
  return pieces.join("").replace(/^.*/, (row) => (isDoubtful(row) ? row.replaceAll(",", ", ") : row));
}
