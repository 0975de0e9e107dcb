import { type BufferInfo, type ImageFormat, isPacked, type ScalarName, type Stats } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { builtinLayout, type Elements, isFloat, scalars, slotAt } from "../data/index.ts";

/** A buffer with no shape is drawn as a square or, failing that, in rows of a power of two. */
export function gridOf({ count, shape }: Pick<BufferInfo, "count" | "shape">): [width: number, height: number] {
  const side = Math.sqrt(count);
  const width =
    shape && shape.length > 1 ? (shape[0] ?? 1) : Number.isInteger(side) ? side : 2 ** Math.ceil(Math.log2(side));
  return [width, Math.ceil(count / width)];
}

/** Of the finite values, and never empty. */
export function rangeOf(stats: Stats): [low: number, high: number] {
  const { min, max } = stats.finite ?? stats;
  const [low, high] = [Number(min) || 0, Number(max)];
  return [low, high > low ? high : low + 1];
}

type Viewed = Pick<BufferInfo, "layout" | "order" | "view">;

export const canBePacked = ({ layout }: Viewed) =>
  layout.size === 4 && layout.slots.length === 1 && !isFloat(slotAt(layout, 0).scalar);

export function checkPacked(info: Viewed): void {
  if (isPacked(info.view) && !canBePacked(info))
    throw badInput(`${info.view} needs an int or a uint for each pixel, and this holds ${info.layout.type}`);
}

/** A packed buffer as the four bytes of each pixel. `rgba` is 0xAABBGGRR and `argb` is 0xAARRGGBB, low byte first. */
export function unpacked<Info extends Viewed>(info: Info): Info {
  if (!isPacked(info.view) || !canBePacked(info)) return info;
  return { ...info, layout: builtinLayout("uchar4"), order: info.view === "argb" ? "BGRA" : "RGBA" };
}

/** Where each stored channel lies within R, G, B, A. */
export function channelsOf({ layout, order }: Pick<BufferInfo, "layout" | "order">): number[] {
  if (order && order.length <= 4) return [...order].map((letter) => "RGBA".indexOf(letter));
  return [0, 1, 2, 3].slice(0, layout.slots.length);
}

export const isNormalized = (image?: ImageFormat) => image?.channelType.includes("NORM") || undefined;

/** A type's value for white. Floats, bytes and normalised channels have one; other integers hold a picture's own samples. */
export function whiteOf(scalar: ScalarName, normalized?: boolean): number | undefined {
  if (isFloat(scalar)) return 1;
  return scalar === "uchar" || normalized ? Number(scalars[scalar].range?.[1]) : undefined;
}

/** The value that is drawn as white. Integers are samples of 8 bits, unless they are plainly those of 16. */
export function whiteIn({ layout, normalized }: BufferInfo, { min, max }: Stats): number {
  const { scalar } = slotAt(layout, 0);
  const isDeep = scalar === "ushort" || (Number(min) >= 0 && (layout.slots.length === 1 || Number(max) === 65_535));
  return whiteOf(scalar, normalized) ?? (isDeep && Number(max) > 255 ? 65_535 : 255);
}

/** Writes R, G, B and A for each element. A scalar is grey. What lies outside 0 to `white` is clamped, never stretched. */
export function toPixels(
  info: BufferInfo,
  elements: Elements,
  white: number,
  pixels: Uint8ClampedArray | Uint16Array,
): void {
  const channels = channelsOf(info);
  const width = info.layout.slots.length;
  const top = 256 ** pixels.BYTES_PER_ELEMENT - 1;
  for (const [first, numbers] of elements.blocks()) {
    elements.read(first, numbers);
    for (let at = 0, out = (first / width) * 4; at < numbers.length; at += width, out += 4) {
      pixels[out + 3] = top;
      for (let slot = 0; slot < channels.length; slot++) {
        const level = Math.round(Math.max(0, Math.min(1, (numbers[at + slot] as number) / white)) * top);
        if (width === 1) pixels[out] = pixels[out + 1] = pixels[out + 2] = level;
        else pixels[out + (channels[slot] as number)] = level;
      }
    }
  }
}

export function makeOpaque(pixels: Uint8ClampedArray | Uint16Array): void {
  for (let at = 3; at < pixels.length; at += 4) pixels[at] = 256 ** pixels.BYTES_PER_ELEMENT - 1;
}
