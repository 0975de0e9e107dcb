import type { BufferInfo, Stats } from "@clplay/protocol";
import { type Elements, slotAt } from "../data/index.ts";
import { channelsOf } from "./png.ts";

/** A buffer with no shape is drawn as a square or, failing that, in rows of a power of two. */
export function gridOf({ count, shape }: Pick<BufferInfo, "count" | "shape">): [width: number, height: number] {
  const side = Math.sqrt(count);
  const width =
    shape && shape.length > 1 ? (shape[0] ?? 1) : Number.isInteger(side) ? side : 2 ** Math.ceil(Math.log2(side));
  return [width, Math.ceil(count / width)];
}

export function rangeOf({ min, max }: Stats): [low: number, high: number] {
  const [low, high] = [Number(min), Number(max)];
  const start = Number.isFinite(low) ? low : Math.min(0, high - 1) || 0;
  return [start, Number.isFinite(high) && high > start ? high : start + 1];
}

/** Bytes, and other values that all lie from 0 to 1, are colours as they are. Anything else is stretched to fit. */
export function colourRange({ layout }: BufferInfo, stats: Stats): [low: number, high: number] {
  if (slotAt(layout, 0).scalar === "uchar") return [0, 255];
  return Number(stats.min) >= 0 && Number(stats.max) <= 1.001 ? [0, 1] : rangeOf(stats);
}

/** Writes R, G, B and A for each element. A scalar is grey. */
export function toPixels(
  info: BufferInfo,
  elements: Elements,
  [low, high]: [number, number],
  pixels: Uint8ClampedArray,
): void {
  const channels = channelsOf(info);
  const width = info.layout.slots.length;
  for (const [first, numbers] of elements.blocks()) {
    elements.read(first, numbers);
    for (let at = 0, out = (first / width) * 4; at < numbers.length; at += width, out += 4) {
      pixels[out + 3] = 255;
      for (let slot = 0; slot < channels.length; slot++) {
        const level = (((numbers[at + slot] as number) - low) / (high - low)) * 255;
        if (width === 1) pixels[out] = pixels[out + 1] = pixels[out + 2] = level;
        else pixels[out + (channels[slot] as number)] = level;
      }
    }
  }
}
