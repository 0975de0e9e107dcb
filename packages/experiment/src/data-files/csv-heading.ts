import { badInput } from "@clplay/protocol/errors";
import { isUnit, namesInComment, withoutUnit } from "./csv-names.ts";
import { parseCell } from "./csv-numbers.ts";
import type { DataTarget } from "./data-file.ts";
import { fieldOrder } from "./field-order.ts";

/** What stands for a number, however badly, is never part of a title or a header. */
const LIKE_A_NUMBER = /^\s*([-+−(]?[^\w[]?[\p{Nd}.∞]|#|\p{L}+:\d{3}$|(n\/?a|null|none|[-?])\s*$)/iu;
/** These may name a column beside others, but a row of nothing else is data. */
const LIKE_A_VALUE = /^\s*(true|false|wahr|falsch|yes|no|missing|<na>)?\s*$/i;
const MOST_ROWS = 100;

const isWords = (cell: string) => parseCell(cell) === undefined && !LIKE_A_NUMBER.test(cell);
const isUnitOrEmpty = (cell: string) => !cell.trim() || isUnit(cell);
const lastFilled = (cells: string[]) => cells.findLastIndex((cell) => cell.trim());

type Row = { cells: string[]; line: number };

/** The titles, the header and the units above a file's numbers. */
export class Heading {
  /** The lines of titles and units. */
  skipped: number[] = [];
  private readonly rows: Row[] = [];
  private names: string[] = [];
  /** Where the header ends. */
  private line = 0;

  constructor(
    private readonly target: DataTarget,
    private readonly delimiter: string,
  ) {}

  /** Takes a row, or more of a long one, if it belongs here. */
  takes(cells: string[], line: number): boolean {
    if (line !== this.line) {
      if (!this.isOwnHeader(cells) && (!cells.every(isWords) || this.isFaultyValue(cells, line))) return false;
      [this.names, this.line] = [[], line];
      if (this.rows.push({ cells: this.names, line }) > MOST_ROWS) this.rows.shift();
    }
    for (const cell of cells) this.names.push(cell);
    return true;
  }

  /** How many columns it names. `Length, m` may be one. */
  get count(): number {
    return this.unitAfterComma() ? 1 : this.names.filter((name) => name.trim()).length;
  }

  /** One word right above the numbers, perhaps with a unit, is a column's name. Several words may be a title. */
  namesOneColumn(firstLine: number): boolean {
    const [name = "", ...others] = this.names;
    if (firstLine !== this.line + 1) return false;
    return others.length > 0
      ? /[°%‰([]/.test(this.unitAfterComma())
      : /^[^\s:]+( ?(\(.*\)|\[.*\]))?$/.test(name.trim());
  }

  /**
   * Finds the header, now that the first row of numbers is known. Among the rows right above that, it is the first one
   * that is as wide. Any below it stands where data does, and must be the units.
   */
  close(row: string[], line: number): void {
    const { rows } = this;
    const isAsWide = (above?: Row) => above !== undefined && lastFilled(above.cells) === lastFilled(row);
    const endsWithUnits = rows.at(-1)?.cells.every(isUnitOrEmpty) && isAsWide(rows.at(-2));
    const isHeader = (above: Row, at: number) =>
      isAsWide(above) && (line - above.line === rows.length - at || (endsWithUnits && at === rows.length - 2));
    const own = rows.findLastIndex(({ cells }) => this.isOwnHeader(cells));
    const [header, ...below] = rows.slice(own >= 0 ? own : rows.findIndex(isHeader));
    if (!header) return;
    const stray = below.find(({ cells }, at) => at > 0 || !cells.every(isUnitOrEmpty));
    if (stray)
      throw badInput(
        `line ${stray.line}: "${stray.cells.join(this.delimiter).slice(0, 40)}" is under the header, and is neither numbers nor units. Mend it or, if it or line ${header.line} is a remark, start that with "# "`,
      );
    this.names = header.cells;
    this.skipped = rows.filter((other) => other !== header).map((other) => other.line);
  }

  /** Holds the first row against the header. Returns which of an element's values goes into each slot. */
  orderFor(row: string[], line: number, comments: string[]): number[] {
    const { count, target } = this;
    const names = this.names.map((name) => name.trim());
    const filled = [...row.keys()].filter((column) => row[column]?.trim());
    if (filled[0] === 0 && names[0] === "" && filled.slice(1).every((column) => names[column]))
      throw badInput(`line ${line}: the first column has no name, so it may be row numbers. Name it or remove it`);
    const empty = names.find((name, column) => name && row[column]?.trim() === "");
    if (empty && count > 1) throw badInput(`line ${line} has an empty cell under "${empty}"`);
    // Spaces part a title's words too.
    const hasSeveral = count > 1 || this.unitAfterComma();
    if (hasSeveral && this.delimiter !== " " && line === this.line + 1 && (filled.at(-1) ?? 0) >= names.length)
      throw badInput(
        `line ${line} has ${filled.length} values under ${names.filter(Boolean).length} names. Write numbers as 1234.5 and name each column or, if line ${this.line} is a title, start it with "# "`,
      );
    const isNamed = filled.every((column) => names[column]);
    // With spaces between the cells, a unit is a cell of its own.
    const header = this.delimiter === " " ? namesInComment(names.join(" ")) : names.filter(Boolean).map(withoutUnit);
    const { slots } = target.layout;
    const orders = (isNamed ? [header] : comments.map(namesInComment))
      .filter(({ length }) => length === slots.length && filled.length > 1)
      .map((given) => fieldOrder(given, target));
    return orders.findLast((order) => order.some((from, slot) => from !== slot)) ?? [...slots.keys()];
  }

  /** The type's own names are a header even where they are `nan` and `inf`, but only once. */
  private isOwnHeader(cells: string[]): boolean {
    const { slots } = this.target.layout;
    const isOwn = (names: string[]) =>
      names.length === slots.length &&
      names.toSorted().join() ===
        slots
          .map(({ path }) => path)
          .sort()
          .join();
    return slots.length > 1 && isOwn(cells) && (this.rows.find((row) => isOwn(row.cells))?.cells ?? cells) === cells;
  }

  /** The unit of a header such as `Length, m`. `n,m` is two names. */
  private unitAfterComma(): string {
    const [name = "", unit = ""] = this.names;
    const isOne = this.delimiter === "," && this.names.length === 2 && isUnit(unit) && !isUnit(name);
    return isOne && (name.length > 2 || /\W/.test(unit)) ? unit : "";
  }

  /** "about 1.5" is no title, and neither is "about 15" under a column's name. */
  private isFaultyValue(cells: string[], line: number): boolean {
    const pattern = this.namesOneColumn(line)
      ? /(^| )-?\d+$|\d[.,]\d/
      : this.line > 0
        ? /\d[.,]\d/
        : /^\S+ -?\d+[.,]\d+$/;
    return cells.some((cell) => pattern.test(cell)) || cells.every((cell) => LIKE_A_VALUE.test(cell));
  }
}
