import type { Layout, ScalarName } from "@clplay/protocol";
import { Elements } from "./elements.ts";
import type { Scalar } from "./scalars.ts";

/** Writes some whole elements of a buffer's content, from `firstElement` on. */
export type Fill = (bytes: Uint8Array, firstElement: number) => void;

/** Content, and the size that it brings along. */
export interface Content {
  fill: Fill;
  count?: number;
  shape?: number[];
  /** What its reader should tell the user, as a clause. */
  note?: string;
}

/**
 * Makes one slot's values: for a block whose first flat index is `first` or, where a double cannot hold them, one by
 * one. Each kind has a loop of its own, since a shared one would pay for a call at every value.
 */
export type Generator =
  ((out: Float64Array, first: number, slot: number, width: number) => void) | { exact(index: number): Scalar };

export function fillWith(layout: Layout, generatorFor: (scalar: ScalarName) => Generator): Fill {
  const generators = layout.slots.map(({ scalar }) => generatorFor(scalar));
  const width = generators.length;
  return (bytes, firstElement) => {
    const elements = new Elements(layout, bytes);
    const start = firstElement * width;
    if (!elements.dense) bytes.fill(0);
    for (const [first, numbers] of elements.blocks()) {
      for (const [slot, generate] of generators.entries())
        if (!("exact" in generate)) generate(numbers, start + first, slot, width);
      elements.write(first, numbers);
    }
    for (const [slot, generate] of generators.entries()) {
      if (!("exact" in generate)) continue;
      for (let at = slot; at < elements.length; at += width) elements.set(at, generate.exact(start + at));
    }
  };
}

export const repeating =
  (element: Uint8Array): Fill =>
  (bytes) => {
    bytes.set(element);
    for (let done = element.length; done < bytes.length; done *= 2) bytes.copyWithin(done, 0, done);
  };
