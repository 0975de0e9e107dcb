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
