import type { Layout, Value } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { isFloat, isPastExact, isWide, parseValue } from "../data/index.ts";

const THOUSANDS = /^[-+−]?[1-9]\d{0,2}(([, ]\d{3})+|(,\d\d)+,\d{3})(\.\d+)?$/;
const DECIMAL_COMMA = /^[-+−]?(\d+|[1-9]\d{0,2}(\.\d{3})+),\d+(e[-+]?\d+)?$/i;

const [MINUS, ZERO] = [45, 48];
const POWERS = Array.from({ length: 16 }, (_, exponent) => Number(`1e${exponent}`));

/** Nearly every cell is a few digits around a mark, and is read here several times as fast. NaN for any other. */
function shortNumber(cell: string, mark: number): number {
  const start = cell.charCodeAt(0) === MINUS ? 1 : 0;
  let digits = 0;
  let markAt = -1;
  for (let at = start; at < cell.length; at++) {
    const code = cell.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) digits = digits * 10 + (code - ZERO);
    else if (code === mark && markAt < 0 && at > start) markAt = at;
    else return Number.NaN;
  }
  // Up to 15 digits and their power of ten are exact, so the quotient is rounded once.
  if (cell.length === start || cell.length - start > 15) return Number.NaN;
  return (start ? -digits : digits) / (POWERS[markAt < 0 ? 0 : cell.length - 1 - markAt] as number);
}

export const parseCell = (cell: string) => parseValue(cell.replace(",", "."));

export const takesFractions = ({ slots }: Layout) => slots.some(({ scalar }) => isFloat(scalar));

/** Whether a whole row, with its delimiters, may be one number. */
export const readsAsOneNumber = (row: string, mayHaveDecimals: boolean) =>
  THOUSANDS.test(row) || (mayHaveDecimals && DECIMAL_COMMA.test(row));

/** A 64-bit integer such as 1.5e18, from its digits, since a double may not hold them all. */
function exactInteger(cell: string): string | undefined {
  const [, sign, whole, fraction = "", exponent = 0] =
    /^\+?([-−]?)(\d+)[.,]?(\d*?)0*(?:e([-+]?\d+))?$/i.exec(cell) ?? [];
  const zeros = Number(exponent) - fraction.length;
  return whole && zeros >= 0 ? `${sign && "-"}${whole}${fraction}${"0".repeat(zeros)}` : undefined;
}

/** Reads cells and notes how they spell their numbers, since `1,234` can only be read by the company it keeps. */
export class Spelling {
  /** For each mark: the first cell in which it may part thousands, and whether it is surely decimal in another. */
  private readonly comma = { mark: ",", doubt: "", isDecimal: false };
  private readonly point = { mark: ".", doubt: "", isDecimal: false };
  private knownMark = -1;
  private readonly hasWide: boolean;

  constructor({ slots }: Layout) {
    this.hasWide = slots.some(({ scalar }) => isWide(scalar));
  }

  read(cell: string, line: number): Value {
    const short = shortNumber(cell, this.knownMark);
    if (!Number.isNaN(short)) return short;
    let value = /^-?\d\.\d+(e[-+]\d\d)?$/.test(cell) ? Number(cell) : parseCell(cell);
    if (value === undefined) {
      const fix = cell.startsWith("#")
        ? ". Mend the cell or, if it is a comment, put a space and a word after the #"
        : "";
      throw badInput(`line ${line}: "${cell.slice(0, 40)}" is not a plain number such as -1234.5${fix}`);
    }
    if (this.hasWide && isPastExact(value)) value = exactInteger(cell) ?? value;
    const use = cell.includes(",") ? this.comma : cell.includes(".") ? this.point : undefined;
    if (!use || use.isDecimal) return value;
    if (/^[-+−]?[1-9]\d{0,2}[.,]\d{3}$/.test(cell)) use.doubt ||= `line ${line}: "${cell}"`;
    else [use.isDecimal, this.knownMark] = [true, use.mark.charCodeAt(0)];
    return value;
  }

  check(pointMayPartThousands: boolean): void {
    const { comma, point } = this;
    if (comma.isDecimal && (point.isDecimal || point.doubt))
      throw badInput("it has both points and commas within numbers. Write numbers as 1234.5");
    for (const { mark, doubt, isDecimal } of pointMayPartThousands ? [comma, point] : [comma]) {
      if (doubt && !isDecimal)
        throw badInput(`${doubt} has a "${mark}" that may be decimal or part thousands. Write rows as 1234.5,6`);
    }
  }
}
