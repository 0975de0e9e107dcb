import type { Layout, Value } from "@clplay/protocol";
import { badInput, messageOf } from "@clplay/protocol/errors";
import { type Content, listed } from "../data/index.ts";

const BLOCK_VALUES = 2 ** 15;

/** Gathers values of an unknown number, in no more room than the buffer will take. */
export class PackedValues {
  private readonly blocks: Uint8Array[] = [];
  private readonly blockElements: number;
  private readonly values: Value[] = [];
  private readonly lines: number[] = [];
  private waiting = 0;
  length = 0;

  /** `order` says which of each element's values goes into each slot. */
  constructor(
    private readonly layout: Layout,
    private readonly order: number[],
  ) {
    this.blockElements = Math.ceil(BLOCK_VALUES / order.length);
  }

  add(value: Value, line: number): void {
    this.values[this.waiting] = value;
    this.lines[this.waiting++] = line;
    this.length++;
    if (this.waiting === this.blockElements * this.order.length) this.pack();
  }

  finish(): Content {
    const { layout, blocks, blockElements } = this;
    const { count } = listed(layout, this.length, () => 0);
    this.pack();
    return {
      count,
      fill(out, first) {
        for (let done = 0; done < out.length; ) {
          const element = first + done / layout.size;
          const block = blocks[Math.floor(element / blockElements)] as Uint8Array;
          const piece = block.subarray((element % blockElements) * layout.size).subarray(0, out.length - done);
          out.set(piece, done);
          done += piece.length;
        }
      },
    };
  }

  private pack(): void {
    const { layout, order, values, waiting } = this;
    const block = new Uint8Array((waiting / order.length) * layout.size);
    let at = 0;
    try {
      listed(layout, waiting, (index) => {
        const slot = index % order.length;
        at = index - slot + (order[slot] as number);
        return values[at] as Value;
      }).fill(block, 0);
    } catch (error) {
      throw badInput(`line ${this.lines[at]}: ${messageOf(error)}`);
    }
    this.blocks.push(block);
    this.waiting = 0;
  }
}
