import type { Layout } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { parseCell } from "./csv-numbers.ts";
import { fieldOrder } from "./field-order.ts";

/** What stands for a number, however badly, is never part of a title or a header. */
const LIKE_A_NUMBER = /^\s*([-+(]?[^\w[]?[\p{Nd}.]|#|\p{L}+:\d{3}$|(n\/?a|null|none|[-?])\s*$)/iu;

const isWords = (cell: string) => parseCell(cell) === undefined && !LIKE_A_NUMBER.test(cell);

/** The titles and the header above a file's numbers. The last of them names the columns. */
export class Heading {
  private names: string[] = [];
  private line = 0;

  /** Takes a row, or more of a long one, if it belongs here. */
  takes(cells: string[], line: number): boolean {
    if (line !== this.line && (!cells.every(isWords) || this.isFaultyValue(cells, line))) return false;
    if (line !== this.line) this.names = [];
    for (const cell of cells) this.names.push(cell.trim());
    this.line = line;
    return true;
  }

  get count(): number {
    return this.names.filter(Boolean).length;
  }

  /** One word right above the numbers, perhaps with a unit, is a column's name. Several words may be a title. */
  namesOneColumn(firstLine: number): boolean {
    const [name = "", ...others] = this.names;
    return firstLine === this.line + 1 && others.length === 0 && /^[^\s:]+( ?(\(.*\)|\[.*\]))?$/.test(name);
  }

  /** Holds the first row against the header. Returns which of an element's values goes into each slot. */
  orderFor(row: string[], line: number, layout: Layout, delimiter: string): number[] {
    const { names, count } = this;
    const filled = [...row.keys()].filter((column) => row[column]?.trim());
    if (filled[0] === 0 && names[0] === "" && filled.slice(1).every((column) => names[column]))
      throw badInput(`line ${line}: the first column has no name, so it may be row numbers. Name it or remove it`);
    const empty = names.find((name, column) => name && row[column]?.trim() === "");
    if (empty && count > 1) throw badInput(`line ${line} has an empty cell under "${empty}"`);
    // Spaces part a title's words too.
    if (count > 1 && delimiter !== " " && line === this.line + 1 && (filled.at(-1) ?? 0) >= names.length)
      throw badInput(
        `line ${line} has ${filled.length} values under ${count} names. Write numbers as 1234.5 and name each column or, if line ${this.line} is a title, start it with "# "`,
      );
    const isNamed = count === layout.slots.length && filled.length > 1 && filled.every((column) => names[column]);
    return isNamed ? fieldOrder(names.filter(Boolean), layout) : [...layout.slots.keys()];
  }

  /** "about 1.5" is no title, and neither is "about 15" under a column's name. */
  private isFaultyValue(cells: string[], line: number): boolean {
    const pattern = this.namesOneColumn(line)
      ? /(^| )-?\d+$|\d[.,]\d/
      : this.line > 0
        ? /\d[.,]\d/
        : /^\S+ -?\d+[.,]\d+$/;
    return cells.some((cell) => pattern.test(cell));
  }
}
