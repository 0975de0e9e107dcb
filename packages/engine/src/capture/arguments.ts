import { ADDRESSING, CHANNEL_TYPES, FILTERS, IMAGE_TYPES, ORDERS } from "@clplay/cl-core/image-codes";
import { builtinLayout, pixelType, product } from "@clplay/experiment/data";
import { badInput, formatBytes, type ImageFormat, imageKinds, limits, type Sampler } from "@clplay/protocol";
import type { Answer, Report } from "./reports.ts";

const MEMORY = { buffer: 0x10f0, pipe: 0x10f7 };
const FLAGS = { readOnly: 1 << 2, hostWriteOnly: 1 << 7, hostNoAccess: 1 << 9 };

/** Memory that becomes one of a document's buffers: an image, or a range of a buffer. */
export interface Region {
  /** The argument that its files are named for. */
  index: number;
  /** What is read, and from where in it. */
  memory: bigint;
  from: number;
  /** The buffer that it lies in, and where. */
  root: bigint;
  start: number;
  bytes: number;
  mayChange: boolean;
  needsCopy: boolean;
  image?: { format: ImageFormat; shape: number[] };
}

/** An argument as the driver got it. A handle could also be a number, so the kernel's signature has the last word. */
export interface SeenArgument {
  bytes?: Buffer;
  /** For one that was set with no value: local memory, or NULL. */
  sizeAlone?: number;
  sampler?: Sampler;
  pointer?: { region: Region; start: number; bytes: number };
}

const nameIn = <Name extends string>(codes: Record<Name, number>, code?: number) =>
  (Object.keys(codes) as Name[]).find((name) => codes[name] === code);

function imageAt(report: Report, index: number): NonNullable<Region["image"]> {
  const codes = report.list("format", 4, index) ?? [];
  const [order, channelType] = [nameIn(ORDERS, codes[0]), nameIn(CHANNEL_TYPES, codes[1])];
  if (!order || !channelType)
    throw badInput(
      `argument ${index} is an image of a format that a document cannot hold (${codes.map((code) => `0x${code.toString(16)}`).join(", ")})`,
    );
  const type = report.number("type", index);
  const kind = imageKinds.find((name) => IMAGE_TYPES[name] === type);
  const sides = [
    "width",
    !kind?.startsWith("1d") && "height",
    type === IMAGE_TYPES[3] && "depth",
    kind?.endsWith("array") && "layers",
  ];
  const shape = sides.flatMap((side) => (side ? report.number(side, index) : []));
  return { format: { order, channelType, ...(kind && { kind }) }, shape };
}

function regionAt(report: Report, index: number): Region {
  const [type, flags] = [report.number("type", index), report.number("flags", index)];
  if (type === MEMORY.pipe) throw badInput(`argument ${index} is a pipe`);
  const image = type === MEMORY.buffer ? undefined : imageAt(report, index);
  const memory = report.word("value", index);
  return {
    index,
    memory,
    from: 0,
    root: report.word("imageBuffer", index) || report.word("parent", index) || memory,
    start: report.number("start", index),
    bytes: image
      ? product([...image.shape, builtinLayout(pixelType(image.format))?.size ?? 0])
      : report.number("size", index),
    mayChange: !(flags & FLAGS.readOnly),
    needsCopy: image !== undefined || (flags & (FLAGS.hostWriteOnly | FLAGS.hostNoAccess)) !== 0,
    image,
  };
}

/** Arguments that share bytes must share a buffer. Sub-buffers that do not keep their own sizes. */
function joinOverlapping(own: Region[]): Map<number, Region> {
  const joined = new Map<number, Region>();
  for (const next of own.toSorted((a, b) => a.start - b.start)) {
    const overlaps = (region: Region) =>
      region.image || next.image
        ? region.memory === next.memory
        : region.root === next.root && next.start < region.start + region.bytes;
    const region = [...joined.values()].find(overlaps);
    joined.set(next.index, region ?? { ...next });
    if (!region || region.memory === next.memory) continue;
    Object.assign(region, {
      index: Math.min(region.index, next.index),
      memory: region.root,
      from: region.start,
      bytes: Math.max(region.bytes, next.start + next.bytes - region.start),
      mayChange: region.mayChange || next.mayChange,
      needsCopy: region.needsCopy || next.needsCopy,
    });
  }
  return joined;
}

function samplerAt(report: Report, index: number): Sampler | undefined {
  const [normalized, addressing, filter] = report.list("sampler", 4, index) ?? [];
  if (normalized === undefined) return undefined;
  return { normalized: normalized !== 0, addressing: nameIn(ADDRESSING, addressing), filter: nameIn(FILTERS, filter) };
}

/** Throws the reason, as a clause, where a launch cannot be captured. */
export function argumentsIn(report: Report): SeenArgument[] {
  const [svm] = report.indices("svm").filter((index) => report.word("svm", index) !== 0n);
  if (svm !== undefined) throw badInput(`argument ${svm} points to shared virtual memory (SVM)`);
  if (report.number("usesSvm")) throw badInput("it follows pointers into shared virtual memory (SVM)");
  const own = new Map(report.indices("type").map((index) => [index, regionAt(report, index)]));
  const regions = joinOverlapping([...own.values()]);
  return Array.from({ length: report.number("parameterCount") }, (_, index) => {
    if (report.bytes("sizeAlone", index)) return { sizeAlone: report.number("sizeAlone", index) };
    const bytes = report.bytes("value", index) ?? report.bytes("svm", index);
    if (!bytes) throw badInput(`argument ${index} was never set, or only through an extension`);
    const [part, region] = [own.get(index), regions.get(index)];
    if (!part || !region) return { bytes, sampler: samplerAt(report, index) };
    if (region.bytes > limits.binaryBytes)
      throw badInput(
        `argument ${index} has ${formatBytes(region.bytes)}, over the limit of ${formatBytes(limits.binaryBytes)} for a data file`,
      );
    return { bytes, pointer: { region, start: part.start - region.start, bytes: part.bytes } };
  });
}

export const regionsOf = (args: SeenArgument[]) => [...new Set(args.flatMap(({ pointer }) => pointer?.region ?? []))];

/** As `struct wanted` in `native/shot.c`. */
export function wantedOf(region: Region | undefined): Answer {
  if (!region) return Array(8).fill(0);
  const { mayChange, from, bytes, needsCopy } = region;
  // PoCL crashes in a copy from a buffer's image, whose pixels are that buffer's first bytes.
  const { memory, image } = region.image?.format.kind === "1d_buffer" ? { memory: region.root } : region;
  const sides = [0, 1, 2].map((axis) => (image ? (image.shape[axis] ?? 1) : 0));
  return [mayChange ? 2 : 1, memory, from, bytes, Number(needsCopy), ...sides];
}
