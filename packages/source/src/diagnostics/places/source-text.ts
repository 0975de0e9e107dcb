import { ByteIndex } from "./byte-index.ts";

/** Compilers and the editor both take a lone carriage return for the end of a line. */
const LINE_END = /\r\n|\r|\n/g;

export const splitLines = (text: string) => text.split(LINE_END);

/** One file. Each view of it is made once, when first asked for. */
export class SourceText {
  #lines?: string[];
  #lineStarts?: number[];
  readonly #byteIndexes = new Map<number, ByteIndex>();

  constructor(readonly text: string) {}

  get lines(): string[] {
    this.#lines ??= splitLines(this.text);
    return this.#lines;
  }

  /** The line and column of an offset, both from 1. */
  placeOf(offset: number): { line: number; column: number } {
    this.#lineStarts ??= [0, ...Array.from(this.text.matchAll(LINE_END), (end) => end.index + end[0].length)];
    let [low, high] = [0, this.#lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if ((this.#lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return { line: low + 1, column: offset - (this.#lineStarts[low] ?? 0) + 1 };
  }

  line(line: number): string {
    return this.lines[line - 1] ?? "";
  }

  /** Turns a column that counts bytes into one that counts UTF-16 units. */
  column(line: number, byteColumn: number): number {
    const index = this.#byteIndexes.get(line) ?? new ByteIndex(this.line(line));
    this.#byteIndexes.set(line, index);
    return index.unitAt(byteColumn - 1) + 1;
  }
}
