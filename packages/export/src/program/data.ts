import { builtinLayout, chunksOf, Elements, type Fill } from "@clplay/experiment/data";
import type { Layout } from "@clplay/protocol";
import { ClplayError } from "@clplay/protocol/errors";
import { formatBytes, limits } from "@clplay/protocol/limits";
import { safeName } from "@clplay/protocol/paths";
import { identifierOf, Names } from "./names.ts";

/** Some 50 lines of numbers. More would hide the program. */
const MOST_INLINE_BYTES = 2048;
/** A byte takes about six characters, and the whole text must fit one message. */
const MOST_EMBEDDED_BYTES = limits.frameBytes / 8;
const MOST_LISTED_VALUES = 65_536;

/** Content that no formula gives. */
export interface Data {
  name: string;
  layout: Layout;
  count: number;
  fill: Fill;
}

/** Keeps a file that goes beside the program, and returns its SHA-256. */
export type DataFiles = (name: string, chunks: Iterable<Uint8Array>) => string;

export type Placed = { file: string } | { bytes: Uint8Array; isListable: boolean };

export const dataOfBytes = (name: string, bytes: Uint8Array, layout = builtinLayout("uchar") as Layout): Data => ({
  name,
  layout,
  count: bytes.length / layout.size,
  fill: (out, first) => out.set(bytes.subarray(first * layout.size).subarray(0, out.length)),
});

/** A list of numbers loses what lies in padding, and all but one kind of NaN. */
export function survivesAsNumbers(layout: Layout, bytes: Uint8Array): boolean {
  const [original, copy] = [new Elements(layout, bytes), new Elements(layout, new Uint8Array(bytes.length))];
  if (original.length > MOST_LISTED_VALUES) return false;
  for (let at = 0; at < original.length; at++)
    copy.set(at, Number.isNaN(original.get(at)) ? Number.NaN : original.get(at));
  return copy.bytes.every((byte, at) => byte === bytes[at]);
}

function bytesOf({ layout, fill }: Data, first: number, count: number): Uint8Array {
  const bytes = new Uint8Array(count * layout.size);
  fill(bytes, first);
  return bytes;
}

export function* chunksOfData(data: Data): Generator<Uint8Array> {
  for (const { first, count } of chunksOf(data.layout.size, data.count)) yield bytesOf(data, first, count);
}

/** Decides where a program's data lies. With no `files`, the program has no folder, and must hold it all. */
export class DataPlaces {
  /** For the program's first lines. The checksums show a later export which files it may replace. */
  readonly listing: string[] = [];
  // Some file systems ignore the letter case.
  private readonly names = new Names((name) => identifierOf(name).toLowerCase());
  private embeddedBytes = 0;

  constructor(
    private readonly programName: string,
    private readonly files?: DataFiles,
  ) {}

  place(data: Data): Placed {
    const size = data.count * data.layout.size;
    if (this.files && size > MOST_INLINE_BYTES) {
      const file = `${safeName(this.programName)}.${this.names.for(data.name)}.bin`;
      this.listing.push(`  ${this.files(file, chunksOfData(data))}  ${file}`);
      return { file };
    }
    this.embeddedBytes += size;
    if (this.embeddedBytes > MOST_EMBEDDED_BYTES)
      throw new ClplayError(
        "limit",
        `An exported program holds at most ${formatBytes(MOST_EMBEDDED_BYTES)} of data. With clplay export -o FILE, data goes to files beside it.`,
      );
    const bytes = bytesOf(data, 0, data.count);
    return { bytes, isListable: survivesAsNumbers(data.layout, bytes) };
  }
}
