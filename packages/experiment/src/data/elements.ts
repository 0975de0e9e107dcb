import type { Layout, ScalarName } from "@clplay/protocol";
import { isDense, slotAt } from "./layout.ts";
import { isWide, type Scalar, scalars } from "./scalars.ts";

/** Small enough to stay in the processor's cache. */
const BLOCK_VALUES = 8192;
const WORD = 2 ** 32;

/** Reads a 64-bit integer as the nearest double, which is many times faster than making a bigint. */
function readerOf(scalar: ScalarName) {
  if (scalar === "long") return (view: DataView, at: number) => view.getInt32(at + 4, true) * WORD + lowWord(view, at);
  if (scalar === "ulong") return (view: DataView, at: number) => lowWord(view, at + 4) * WORD + lowWord(view, at);
  return scalars[scalar].get as (view: DataView, at: number) => number;
}

const lowWord = (view: DataView, at: number) => view.getUint32(at, true);

function writeWide(view: DataView, at: number, value: number): void {
  view.setInt32(at, value, true);
  view.setInt32(at + 4, Math.floor(value / WORD), true);
}

/**
 * Whole elements in memory, read and written by the index of their flat values.
 *
 * Loops over many values go through `blocks`, `read` and `write`, and so see doubles only. A loop that has met more than
 * four kinds of typed array is ten times slower for the rest of the process's life.
 */
export class Elements {
  readonly length: number;
  /** The same memory as a typed array, where there is one for the layout. */
  readonly dense;
  private readonly view: DataView;

  constructor(
    readonly layout: Layout,
    readonly bytes: Uint8Array,
  ) {
    const { array, size } = scalars[slotAt(layout, 0).scalar];
    this.length = Math.floor(bytes.length / layout.size) * layout.slots.length;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.dense =
      array && isDense(layout) && bytes.byteOffset % size === 0
        ? new array(bytes.buffer as ArrayBuffer, bytes.byteOffset, this.length)
        : undefined;
  }

  offsetOf(index: number): number {
    return Math.floor(index / this.layout.slots.length) * this.layout.size + slotAt(this.layout, index).offset;
  }

  get(index: number): Scalar {
    return scalars[slotAt(this.layout, index).scalar].get(this.view, this.offsetOf(index));
  }

  set(index: number, value: Scalar): void {
    scalars[slotAt(this.layout, index).scalar].set(this.view, this.offsetOf(index), value);
  }

  /** Room for some whole elements at a time, with the index at which each block starts. The room is used again. */
  *blocks(): Generator<[first: number, numbers: Float64Array]> {
    const width = this.layout.slots.length;
    const room = new Float64Array(Math.min(this.length, Math.ceil(BLOCK_VALUES / width) * width));
    for (let first = 0; first < this.length; first += room.length) yield [first, room.subarray(0, this.length - first)];
  }

  /** Fills `numbers` with whole elements. 64-bit integers are exact up to 2^53. */
  read(first: number, numbers: Float64Array): Float64Array {
    const { view, layout, dense } = this;
    if (dense) numbers.set(dense.subarray(first, first + numbers.length));
    else {
      for (const [slot, { scalar }] of layout.slots.entries()) {
        const read = readerOf(scalar);
        let offset = this.offsetOf(first + slot);
        for (let at = slot; at < numbers.length; at += layout.slots.length, offset += layout.size)
          numbers[at] = read(view, offset);
      }
    }
    return numbers;
  }

  /** Stores whole elements. An integer that is out of range wraps around. */
  write(first: number, numbers: Float64Array): void {
    const { view, layout, dense } = this;
    if (dense) dense.set(numbers, first);
    else {
      for (const [slot, { scalar }] of layout.slots.entries()) {
        const write = isWide(scalar) ? writeWide : scalars[scalar].set;
        let offset = this.offsetOf(first + slot);
        for (let at = slot; at < numbers.length; at += layout.slots.length, offset += layout.size)
          write(view, offset, numbers[at] as number);
      }
    }
  }

  /** For drawing, where 64-bit integers need not be exact. */
  numbers(): ArrayLike<number> {
    return this.dense ?? this.read(0, new Float64Array(this.length));
  }
}
