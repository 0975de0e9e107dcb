import { ByteIndex } from "./byte-index.ts";

// Each alternative succeeds once it has begun, even when nothing closes it, so no text is read twice.
const COMMENT_OR_LITERAL =
  /\/\*[\s\S]*?(?:\*\/|$)|\/\/[^\r\n]*|"[^"\\\r\n]*(?:\\.[^"\\\r\n]*){0,999}"?|'[^'\\\r\n]*(?:\\.[^'\\\r\n]*){0,999}'?/g;

/** Compilers and the editor both take a lone carriage return for the end of a line. */
export const splitLines = (text: string) => text.split(/\r\n|\r|\n/);

/** One file. Each view of it is made once, when first asked for. */
export class SourceText {
  #lines?: string[];
  #code?: string[];
  readonly #byteIndexes = new Map<number, ByteIndex>();

  constructor(readonly text: string) {}

  get lines(): string[] {
    this.#lines ??= splitLines(this.text);
    return this.#lines;
  }

  /** The lines with spaces in place of comments and literals. */
  get code(): string[] {
    this.#code ??= splitLines(
      this.text.replace(COMMENT_OR_LITERAL, (skipped) => skipped.replace(/[^\r\n]+/g, (run) => " ".repeat(run.length))),
    );
    return this.#code;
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
