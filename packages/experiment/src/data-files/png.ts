import type { BufferInfo, ImageFormat, ScalarName } from "@clplay/protocol";
import { badInput, messageOf } from "@clplay/protocol/errors";
import { convertIndexedToRgb, decode } from "fast-png";
import { type Content, isFloat, listed, scalars } from "../data/index.ts";

/** A small file can claim any size. */
const MOST_PIXELS = 2 ** 27;

/** Where each stored channel lies within R, G, B, A. */
export function channelsOf({ layout, order }: Pick<BufferInfo, "layout" | "order">): number[] {
  if (order && order.length <= 4) return [...order].map((letter) => "RGBA".indexOf(letter));
  return [0, 1, 2, 3].slice(0, layout.slots.length);
}

function decodePng(bytes: Uint8Array) {
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  try {
    if (bytes.length > 24 && bytes[1] === 0x50 && header.getUint32(16) * header.getUint32(20) > MOST_PIXELS)
      throw new Error(`it is over the limit of ${MOST_PIXELS} pixels`);
    const png = decode(bytes, { checkCrc: true });
    const { width, height, depth, palette } = png;
    if (palette && png.channels === 1)
      return { width, height, data: convertIndexedToRgb(png), channels: palette[0]?.length ?? 3, top: 255 };
    if (depth >= 8) return { width, height, data: png.data, channels: png.channels, top: 2 ** depth - 1 };
    // Small grey samples come packed, and each row starts on a new byte.
    const rowBytes = Math.ceil((width * depth) / 8);
    const data = new Uint8Array(width * height).map((_, pixel) => {
      const bit = (pixel % width) * depth;
      const packed = png.data[Math.floor(pixel / width) * rowBytes + (bit >> 3)] ?? 0;
      return (((packed >> (8 - depth - (bit % 8))) & (2 ** depth - 1)) * 255) / (2 ** depth - 1);
    });
    return { width, height, data, channels: 1, top: 255 };
  } catch (error) {
    throw badInput(`it is not a PNG that can be read: ${messageOf(error)}`);
  }
}

export type PixelTarget = Pick<BufferInfo, "layout" | "order"> & { image?: ImageFormat };

/** An integer's value for white. Bytes and normalised channels have one; other integers keep the file's samples. */
function whiteOf(scalar: ScalarName, image: ImageFormat | undefined, top: number): number {
  return scalar === "uchar" || image?.channelType.includes("NORM") ? Number(scalars[scalar].range?.[1]) : top;
}

/** One element for each pixel. A scalar takes the luma. */
export function readPng(bytes: Uint8Array, target: PixelTarget): Content {
  const { layout } = target;
  const { width, height, data, channels, top } = decodePng(bytes);
  const wanted = channelsOf(target);
  if (layout.slots.length > 4)
    throw badInput(`a pixel has at most 4 channels, and ${layout.type} has ${layout.slots.length}`);
  const sample = (pixel: number, channel: number) => {
    if (channel === 3 && channels % 2 === 1) return top;
    return data[pixel * channels + (channel === 3 ? channels - 1 : channels < 3 ? 0 : channel)] ?? 0;
  };
  const luma = (pixel: number) => (299 * sample(pixel, 0) + 587 * sample(pixel, 1) + 114 * sample(pixel, 2)) / 1000;
  const levels = layout.slots.map(({ scalar }) => {
    const white = whiteOf(scalar, target.image, top);
    return isFloat(scalar) ? (value: number) => value / top : (value: number) => Math.round((value * white) / top);
  });
  const content = listed(layout, width * height * wanted.length, (index) => {
    const pixel = Math.floor(index / wanted.length);
    const value =
      wanted.length === 1 && wanted[0] === 0 ? luma(pixel) : sample(pixel, wanted[index % wanted.length] ?? 0);
    return levels[index % wanted.length]?.(value) ?? 0;
  });
  return { ...content, shape: [width, height] };
}
