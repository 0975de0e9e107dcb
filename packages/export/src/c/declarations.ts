import { cBytes } from "@clplay/cl-core/binaries";
import { Elements } from "@clplay/experiment/data";
import type { PlannedBuffer } from "@clplay/experiment/plan";
import type { Layout } from "@clplay/protocol";
import { ClplayError } from "@clplay/protocol/errors";
import { formatBytes, limits } from "@clplay/protocol/limits";
import { HostType } from "./host-type.ts";
import { Names } from "./names.ts";
import { braced, paragraphs } from "./text.ts";

/** A byte takes about six characters, and the whole text must fit one message. */
const MOST_EMBEDDED_BYTES = limits.frameBytes / 8;
const MOST_LISTED_VALUES = 65_536;

/** A list of numbers loses what lies in padding, and all but one kind of NaN. */
function survivesAsNumbers(layout: Layout, bytes: Uint8Array): boolean {
  const [original, copy] = [new Elements(layout, bytes), new Elements(layout, new Uint8Array(bytes.length))];
  if (original.length > MOST_LISTED_VALUES) return false;
  for (let at = 0; at < original.length; at++)
    copy.set(at, Number.isNaN(original.get(at)) ? Number.NaN : original.get(at));
  return copy.bytes.every((byte, at) => byte === bytes[at]);
}

/** The types, names and data that the parts of a program ask for as they are written. */
export class Declarations {
  private readonly types = new Map<string, HostType>();
  private readonly tags = new Names();
  private readonly tables = new Names();
  private readonly identifiers: Map<PlannedBuffer, string>;
  private readonly arrays: string[][] = [];
  private embeddedBytes = 0;

  constructor(buffers: PlannedBuffer[]) {
    const names = new Names();
    this.identifiers = new Map(buffers.map((buffer) => [buffer, names.for(buffer.name)]));
  }

  typeOf(layout: Layout): HostType {
    const type = this.types.get(layout.type) ?? new HostType(layout, this.tags);
    this.types.set(layout.type, type);
    return type;
  }

  nameOf(buffer: PlannedBuffer): string {
    return this.identifiers.get(buffer) ?? "";
  }

  addressOf(buffer: PlannedBuffer): string {
    return `&buffers.${this.nameOf(buffer)}`;
  }

  /** Declares an array with some content, as numbers where it can, and returns its name. */
  embed(wantedName: string, size: number, fill: (bytes: Uint8Array) => void, layout?: Layout): string {
    this.embeddedBytes += size;
    if (this.embeddedBytes > MOST_EMBEDDED_BYTES)
      throw new ClplayError(
        "limit",
        `An exported program holds at most ${formatBytes(MOST_EMBEDDED_BYTES)} of data. Random and ramp inputs and reference kernels take none.`,
      );
    const name = this.tables.for(wantedName);
    const bytes = new Uint8Array(size);
    fill(bytes);
    const type = layout && survivesAsNumbers(layout, bytes) ? this.typeOf(layout) : undefined;
    this.arrays.push([
      type
        ? `static const ${type.name} ${name}[] = ${braced(type.itemsOf(bytes))};`
        : `static const unsigned char ${name}[] = {\n${cBytes(bytes)}\n};`,
    ]);
    return name;
  }

  get lines(): string[] {
    return paragraphs([...[...this.types.values()].map(({ declaration }) => declaration), ...this.arrays]);
  }
}
