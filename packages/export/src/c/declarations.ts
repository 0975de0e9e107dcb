import { cBytes } from "@clplay/cl-core/binaries";
import type { PlannedBuffer } from "@clplay/experiment/plan";
import type { Layout } from "@clplay/protocol";
import type { Data, DataPlaces } from "../program/data.ts";
import { paragraphs } from "../program/text.ts";
import { HostType } from "./host-type.ts";
import { identifiers } from "./names.ts";
import { braced, literal } from "./text.ts";

/** The types, names and data that the parts of a program ask for as they are written. */
export class Declarations {
  private readonly types = new Map<string, HostType>();
  private readonly tags = identifiers();
  private readonly tables = identifiers();
  private readonly members: Map<PlannedBuffer, string>;
  private readonly arrays: string[][] = [];

  constructor(
    buffers: PlannedBuffer[],
    private readonly places: DataPlaces,
  ) {
    const names = identifiers();
    this.members = new Map(buffers.map((buffer) => [buffer, names.for(buffer.name)]));
  }

  typeOf(layout: Layout): HostType {
    const type = this.types.get(layout.type) ?? new HostType(layout, this.tags);
    this.types.set(layout.type, type);
    return type;
  }

  nameOf(buffer: PlannedBuffer): string {
    return this.members.get(buffer) ?? "";
  }

  addressOf(buffer: PlannedBuffer): string {
    return `&buffers.${this.nameOf(buffer)}`;
  }

  /** A statement that puts some data at an address, from its file or from an array that this declares. */
  load(address: string, data: Data): string {
    const placed = this.places.place(data);
    if ("file" in placed) return `read_data(${address}, ${literal(placed.file)}, ${data.count * data.layout.size});`;
    const name = this.tables.for(data.name);
    const type = this.typeOf(data.layout);
    this.arrays.push([
      placed.isListable
        ? `static const ${type.name} ${name}[] = ${braced(type.itemsOf(placed.bytes))};`
        : `static const unsigned char ${name}[] = {\n${cBytes(placed.bytes)}\n};`,
    ]);
    return `memcpy(${address}, ${name}, sizeof ${name});`;
  }

  /** Statements that give a variable some data on the heap. */
  allocated(variable: string, data: Data, type = ""): string[] {
    const cast = type && `(${type} *)`;
    const declared = type && `${type} *`;
    return [`${declared}${variable} = ${cast}allocate(${data.count * data.layout.size});`, this.load(variable, data)];
  }

  get lines(): string[] {
    return paragraphs([...[...this.types.values()].map(({ declaration }) => declaration), ...this.arrays]);
  }
}
