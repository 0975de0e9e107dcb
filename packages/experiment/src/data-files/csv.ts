import { badInput } from "@clplay/protocol/errors";
import { type Content, checkRowLength } from "../data/index.ts";
import { Heading } from "./csv-heading.ts";
import { readsAsOneNumber, Spelling, takesFractions } from "./csv-numbers.ts";
import { commentsAbove, delimiterOf, eachRow, MISSING } from "./csv-rows.ts";
import type { DataFile, DataTarget } from "./data-file.ts";
import { PackedValues } from "./packed-values.ts";

const MOST_LISTED = 5;

/** Takes a file's rows. The first that has numbers says which columns are filled in all of them. */
class Table {
  readonly heading: Heading;
  readonly spelling: Spelling;
  values?: PackedValues;
  firstLine = 0;
  width = 0;
  /** The first row with several values, for as long as each row may also be one number. */
  doubt?: { line: number; text: string };
  /** The first row that is unlike those above. While there is doubt, it may be a number that needed no comma. */
  ragged?: Error;
  /** Lines of nothing but delimiters among the numbers, which is how a spreadsheet writes a gap. */
  readonly gaps: number[] = [];
  private lastLine = 0;
  private mayBeOneColumn: boolean;
  private readonly emptyColumns = new Set<number>();
  private missingLine = 0;
  private columns = 0;
  private column = 0;
  private filled = 0;

  constructor(
    private readonly file: DataFile,
    private readonly target: DataTarget,
    private readonly delimiter: string,
    isDeclared: boolean,
  ) {
    this.heading = new Heading(target, delimiter);
    this.spelling = new Spelling(target.layout);
    this.mayBeOneColumn = !isDeclared && ", ".includes(delimiter);
  }

  take(cells: string[], line: number, unfinished: boolean): void {
    if (cells[0] === MISSING) {
      this.missingLine ||= line;
      if (!this.values) return;
    }
    if (!this.values) {
      if (cells.every((cell) => !cell.trim())) {
        if (cells.length > 1 && this.heading.count > 1) this.missingLine ||= line;
        return;
      }
      // Above a header, it was an empty row.
      if (this.heading.takes(cells, line)) {
        this.missingLine = 0;
        return;
      }
      this.heading.close(cells, line);
      const order = this.heading.orderFor(cells, line, commentsAbove(this.file, line));
      this.values = new PackedValues(this.target.layout, order);
      this.firstLine = line;
      this.mayBeOneColumn &&= this.heading.count < 2 || this.delimiter === " ";
    }
    if (this.missingLine) throw badInput(`line ${this.missingLine} has an empty cell`);
    if (this.mayBeOneColumn && cells.length > 1 && cells.filter(Boolean).length > 1) {
      const text = cells.filter(Boolean).join(this.delimiter).trim();
      this.mayBeOneColumn = !unfinished && readsAsOneNumber(text, this.mayHaveDecimals(text));
      this.doubt = this.mayBeOneColumn ? (this.doubt ?? { line, text }) : undefined;
    }
    const isFirst = line === this.firstLine;
    for (const untrimmed of cells) {
      const cell = untrimmed.trim();
      const column = this.column++;
      if (!cell) {
        if (isFirst) this.emptyColumns.add(column);
        continue;
      }
      if (!isFirst && (column >= this.columns || (this.columns > this.width && this.emptyColumns.has(column))))
        this.noteRagged(line);
      this.values.add(this.spelling.read(cell, line), line);
      this.filled++;
    }
    if (unfinished) return;
    if (isFirst) [this.width, this.columns] = [this.filled, this.column];
    if (this.filled > 0 && this.filled !== this.width) this.noteRagged(line);
    if (this.filled > 0) this.lastLine = line;
    else if (this.column > 1 && this.gaps.length <= MOST_LISTED) this.gaps.push(line);
    if (this.ragged && !this.mayBeOneColumn) throw this.ragged;
    this.column = this.filled = 0;
  }

  /** What was passed over, other than the header, comments and empty lines. */
  get note(): string | undefined {
    const lines = [...this.heading.skipped, ...this.gaps.filter((line) => line < this.lastLine)];
    const list = lines.slice(0, MOST_LISTED).join(", ") + (lines.length > MOST_LISTED ? " and more" : "");
    if (lines.length === 0) return undefined;
    return lines.length > 1
      ? `lines ${list} have no numbers, and were skipped`
      : `line ${list} has no numbers, and was skipped`;
  }

  /** Integers under one name may be written with decimals too. */
  private mayHaveDecimals(row: string): boolean {
    const { heading, target, firstLine } = this;
    return (
      takesFractions(target.layout) || heading.namesOneColumn(firstLine) || (heading.count === 1 && /,0+$/.test(row))
    );
  }

  private noteRagged(line: number): void {
    this.ragged ??= badInput(`line ${line} has an empty cell, or not the ${this.width} values of the rows above`);
  }
}

function readTable(file: DataFile, target: DataTarget, delimiter: string, isDeclared: boolean): Content {
  const { layout } = target;
  const table = new Table(file, target, delimiter, isDeclared);
  eachRow(file, delimiter, (cells, line, unfinished) => table.take(cells, line, unfinished));
  const { values, doubt, ragged, heading } = table;
  if (!values) throw badInput("it has no numbers");
  const slots = layout.slots.length;
  // A type or a count that fits the columns says that they are columns.
  const isSettled = !ragged && (table.width === slots || values.length / slots === target.count);
  if (doubt && !isSettled) {
    if (delimiter === "," && heading.namesOneColumn(table.firstLine)) return readTable(file, target, ";", true);
    const fix =
      delimiter === ","
        ? 'If the commas part columns, add the first line "sep=,". If they are decimal, add "sep=;". If they part thousands, remove them'
        : 'If the spaces part columns, add the first line "sep= ". If they part thousands, remove them';
    throw badInput(
      `line ${doubt.line}: "${doubt.text}" may be one number or several${ragged ? `, and ${ragged.message}` : ""}. ${fix}`,
    );
  }
  if (ragged) throw ragged;
  // Semicolons come from the places where a point parts thousands, and nobody gives an integer three decimals.
  table.spelling.check(delimiter === ";" || !takesFractions(layout));
  checkRowLength(table.width, layout);
  const [width, height] = [table.width / slots, values.length / table.width];
  return { ...values.finish(), shape: width > 1 && height > 1 ? [width, height] : undefined, note: table.note };
}

/** Rows of numbers, read row by row. Titles and a header above them, comments and empty rows and columns are passed over. */
export function readCsv(file: DataFile, target: DataTarget): Content {
  const { delimiter, isDeclared } = delimiterOf(file);
  return readTable(file, target, delimiter, isDeclared);
}
