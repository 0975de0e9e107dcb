import type { Layout } from "@clplay/protocol";
import { badInput, messageOf } from "@clplay/protocol/errors";
import { builtinLayout, type Content, listed } from "../data/index.ts";
import { type DataFile, type DataTarget, viewOf } from "./data-file.ts";
import { channelsOf, whiteOf } from "./picture.ts";
import { type Png, parsePng } from "./png-chunks.ts";
import { samplesOf } from "./png-samples.ts";

const ALPHA = 3;

function decoding<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw badInput(`it is not a PNG that can be read: ${messageOf(error)}`);
  }
}

/** Gives a pixel's R, G, B or A, from 0 to `top`. */
function coloursOf(png: Png, top: number): (pixel: number, channel: number) => number {
  const { channels, depth, palette, transparency } = png;
  const samples = samplesOf(png);
  if (palette) {
    if (samples.some((index) => 3 * index + 3 > palette.length)) throw new Error("a pixel is not in its palette");
    return (pixel, channel) => {
      const index = samples[pixel] as number;
      return channel === ALPHA ? (transparency?.[index] ?? top) : (palette[3 * index + channel] as number);
    };
  }
  // Without a palette, `tRNS` names the one colour that is clear.
  const clear = transparency && Array.from({ length: channels }, (_, at) => viewOf(transparency).getUint16(2 * at));
  const scale = top / (2 ** depth - 1);
  return (pixel, channel) => {
    const start = pixel * channels;
    if (channel !== ALPHA) return (samples[start + (channels < 3 ? 0 : channel)] as number) * scale;
    if (channels % 2 === 0) return samples[start + channels - 1] as number;
    return clear?.every((sample, at) => sample === samples[start + at]) ? 0 : top;
  };
}

/** One sample for plain grey, and otherwise four. */
export function pngLayout(file: DataFile): Layout | undefined {
  const { depth, channels, palette, transparency } = decoding(() => parsePng(file));
  return builtinLayout(`${depth === 16 ? "ushort" : "uchar"}${channels > 1 || palette || transparency ? 4 : ""}`);
}

/** One element for each pixel. A scalar takes the luma. */
export function readPng(file: DataFile, target: DataTarget): Content {
  const { layout, normalized } = target;
  if (layout.slots.length > 4)
    throw badInput(`a pixel has at most 4 channels, and ${layout.type} has ${layout.slots.length}`);
  const png = decoding(() => parsePng(file));
  const top = png.depth === 16 ? 65_535 : 255;
  const sample = decoding(() => coloursOf(png, top));
  const wanted = channelsOf(target);
  const luma = (pixel: number) => (299 * sample(pixel, 0) + 587 * sample(pixel, 1) + 114 * sample(pixel, 2)) / 1000;
  const levels = layout.slots.map(({ scalar }) => {
    const white = whiteOf(scalar, normalized) ?? top;
    return white === 1 ? (value: number) => value / top : (value: number) => Math.round((value * white) / top);
  });
  const content = listed(layout, png.width * png.height * wanted.length, (index) => {
    const pixel = Math.floor(index / wanted.length);
    const value =
      wanted.length === 1 && wanted[0] === 0 ? luma(pixel) : sample(pixel, wanted[index % wanted.length] ?? 0);
    return levels[index % wanted.length]?.(value) ?? 0;
  });
  return { ...content, shape: [png.width, png.height] };
}
