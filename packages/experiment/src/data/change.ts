import type { Change } from "@clplay/protocol";
import { Elements } from "./elements.ts";
import type { Fill } from "./fill.ts";

const FIRST_PIECE = 64;

/** Finds out what kernels did to a buffer, a chunk at a time. Most outputs show it in their first few elements. */
export class ChangeFinder {
  change: Change = "nothing";
  private room = new Uint8Array();
  private piece = FIRST_PIECE;

  constructor(
    private readonly readInput: Fill,
    private readonly isSame: (a: Uint8Array, b: Uint8Array) => boolean,
  ) {}

  add({ layout, bytes }: Elements, firstElement: number): void {
    for (let at = 0; at < bytes.length && this.change !== "values"; ) {
      const now = bytes.subarray(at, at + this.piece * layout.size);
      if (this.room.length < now.length) this.room = new Uint8Array(now.length);
      const before = this.room.subarray(0, now.length);
      this.readInput(before, firstElement + at / layout.size);
      if (!this.isSame(now, before)) this.look(new Elements(layout, now), new Elements(layout, before));
      at += now.length;
      if (this.piece * layout.size < bytes.length) this.piece *= 8;
    }
  }

  /** Bytes can differ where values do not: in padding, and between NaNs. */
  private look(now: Elements, before: Elements): void {
    let room: Float64Array | undefined;
    for (const [first, block] of now.blocks()) {
      room ??= new Float64Array(block.length);
      const [values, inputs] = [now.read(first, block), before.read(first, room.subarray(0, block.length))];
      for (let at = 0; at < block.length; at++) {
        const value = values[at] as number;
        const isRounded = Math.abs(value) > Number.MAX_SAFE_INTEGER;
        if (isRounded ? now.get(first + at) === before.get(first + at) : Object.is(value, inputs[at])) continue;
        this.change = Number.isNaN(value) ? "toNaN" : "values";
        if (this.change === "values") return;
      }
    }
  }
}

/** How many values both sides have as they were in the input. */
export function countUnchanged(input: Elements, own: Elements, other: Elements): number {
  let count = 0;
  let rooms: [Float64Array, Float64Array] | undefined;
  for (const [first, block] of input.blocks()) {
    rooms ??= [new Float64Array(block.length), new Float64Array(block.length)];
    const before = input.read(first, block);
    const values = own.read(first, rooms[0].subarray(0, block.length));
    const others = other.read(first, rooms[1].subarray(0, block.length));
    for (let at = 0; at < block.length; at++) {
      if (!Object.is(values[at], before[at]) || !Object.is(others[at], before[at])) continue;
      const isRounded = Math.abs(before[at] as number) > Number.MAX_SAFE_INTEGER;
      if (!isRounded || own.get(first + at) === input.get(first + at)) count++;
    }
  }
  return count;
}
