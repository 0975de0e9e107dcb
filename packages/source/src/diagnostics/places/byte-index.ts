const STRIDE = 256;

type Offset = { unit: number; byte: number };

const utf8Length = (point: number) => (point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4);

/** Finds UTF-8 offsets in one line. It keeps a mark every few bytes, so many errors on a long line read it once. */
export class ByteIndex {
  readonly #marks: Offset[] = [];

  constructor(private readonly line: string) {
    let mark = { unit: 0, byte: 0 };
    do {
      this.#marks.push(mark);
      mark = this.#walk(mark, this.#marks.length * STRIDE);
    } while (mark.unit < line.length);
  }

  /** The offset of the character that holds this byte, or the line's length. */
  unitAt(byte: number): number {
    const mark = this.#marks[Math.floor(byte / STRIDE)];
    return mark ? this.#walk(mark, byte).unit : this.line.length;
  }

  #walk({ unit, byte }: Offset, target: number): Offset {
    for (;;) {
      const point = this.line.codePointAt(unit);
      if (point === undefined || byte + utf8Length(point) > target) return { unit, byte };
      byte += utf8Length(point);
      unit += point > 0xffff ? 2 : 1;
    }
  }
}
