import { Elements, scalars, slotAt } from "@clplay/experiment/data";
import type { Layout, ScalarName } from "@clplay/protocol";
import { type Member, membersOf } from "../program/members.ts";
import type { Names } from "../program/names.ts";
import { identifiers } from "./names.ts";
import { scalarLiteral } from "./numbers.ts";
import { block, braced, comment } from "./text.ts";

/** One value within the loops of `eachValue`, as C expressions. */
export interface ValuePlace {
  scalar: ScalarName;
  path: string;
  /** Its place in a vector or an array, if it is in one. */
  component?: string;
  /** Its index among the buffer's flat values. */
  index: string;
  in(array: string): string;
}

const times = (factor: number, index: string) => (factor === 1 ? index : `${factor} * ${index}`);
const sum = (...terms: (string | number | undefined)[]) => terms.filter(Boolean).join(" + ");

/**
 * How the host holds one of the device's types. Vectors are plain arrays of scalars, since `cl_float16` and the like
 * need more alignment than `malloc` gives.
 */
export class HostType {
  readonly name: string;
  /** How many of `name` make one element. */
  readonly stride: number;
  private readonly members: (Member & { identifier: string })[];
  private readonly isStruct: boolean;

  constructor(
    readonly layout: Layout,
    tags: Names,
  ) {
    const { scalar, offset } = slotAt(layout, 0);
    const { size } = scalars[scalar];
    const names = identifiers();
    this.members = membersOf(layout).map((member) => ({ ...member, identifier: names.for(member.path) }));
    this.isStruct = this.members.length > 1 || this.members[0]?.path !== "" || offset > 0 || layout.size % size > 0;
    this.name = this.isStruct ? `struct host_${tags.for(layout.type.replace(/^(struct|union) /, ""))}` : `cl_${scalar}`;
    this.stride = this.isStruct ? 1 : layout.size / size;
  }

  /** The type of one whole element. */
  get element(): string {
    return this.stride > 1 ? `${this.name}[${this.stride}]` : this.name;
  }

  /** A struct's members in order, and the gaps between them. */
  private fields<Field>(
    ofMember: (member: HostType["members"][number]) => Field,
    ofGap: (start: number, size: number) => Field,
  ): Field[] {
    let end = 0;
    const gapTo = (offset: number) => (offset > end ? [ofGap(end, offset - end)] : []);
    const fields = this.members.flatMap((member) => {
      const own = [...gapTo(member.offset), ofMember(member)];
      end = member.offset + member.length * scalars[member.scalar].size;
      return own;
    });
    return [...fields, ...gapTo(this.layout.size)];
  }

  get declaration(): string[] {
    if (!this.isStruct) return [];
    const fields = this.fields(
      ({ identifier, scalar, length }) => `cl_${scalar} ${identifier}${length > 1 ? `[${length}]` : ""};`,
      // No name from the document starts with an underscore.
      (start, size) => `cl_uchar _padding_${start}[${size}];`,
    );
    return [
      comment(`${this.layout.type}, as the device's compiler lays it out: ${this.layout.size} bytes.`),
      "#pragma pack(push, 1)",
      ...block(this.name, fields, "};"),
      "#pragma pack(pop)",
    ];
  }

  /** One element's items in the initialiser of an array of `name`. */
  items(valueAt: (slot: number, scalar: ScalarName) => string): string[] {
    const values = ({ firstSlot, length, scalar }: Member) =>
      Array.from({ length }, (_, at) => valueAt(firstSlot + at, scalar));
    if (!this.isStruct)
      return [...this.members.flatMap(values), ...Array(this.stride - this.layout.slots.length).fill("0")];
    const fields = this.fields(
      (member) => (member.length > 1 ? braced(values(member)) : String(values(member))),
      () => "{0}",
    );
    return [braced(fields)];
  }

  /** The items for some whole elements. */
  itemsOf(bytes: Uint8Array): string[] {
    const elements = new Elements(this.layout, bytes);
    const width = this.layout.slots.length;
    return Array.from({ length: elements.length / width }, (_, at) =>
      this.items((slot, scalar) => scalarLiteral(elements.get(at * width + slot), scalar)),
    ).flat();
  }

  /** Where an element starts in an array of `name`. */
  start(array: string, element: string): string {
    return `&${array}[${times(this.stride, element)}]`;
  }

  /** Loops over every value of `count` elements; `i` is the element's index. */
  eachValue(count: number, statement: (place: ValuePlace) => string): string[] {
    const body = this.members.flatMap(({ path, identifier, scalar, firstSlot, length }) => {
      const component = length > 1 ? "c" : undefined;
      const line = statement({
        scalar,
        path,
        component,
        index: sum(times(this.layout.slots.length, "i"), firstSlot, component),
        in: (array) =>
          this.isStruct
            ? `${array}[i].${identifier}${component ? "[c]" : ""}`
            : `${array}[${sum(times(this.stride, "i"), component)}]`,
      });
      return component ? [`for (int c = 0; c < ${length}; c++)`, `  ${line}`] : [line];
    });
    return block(`for (size_t i = 0; i < ${count}; i++)`, body);
  }
}
