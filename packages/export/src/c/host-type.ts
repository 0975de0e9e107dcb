import { Elements, scalars, slotAt } from "@clplay/experiment/data";
import type { Layout, ScalarName } from "@clplay/protocol";
import { Names } from "./names.ts";
import { scalarLiteral } from "./numbers.ts";
import { block, braced, comment } from "./text.ts";

/** Scalars of one type that lie side by side: a field, a vector or an array. */
interface Member {
  /** Empty where it is the whole element. */
  path: string;
  identifier: string;
  scalar: ScalarName;
  offset: number;
  firstSlot: number;
  length: number;
}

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

const COMPONENT = /(\[\d+\])*((^|\.)([xyzw]|s[\da-f]))?$/;

function membersOf({ slots }: Layout): Member[] {
  const members: Omit<Member, "identifier">[] = [];
  for (const [firstSlot, { path, scalar, offset }] of slots.entries()) {
    const last = members.at(-1);
    const stem = path.replace(COMPONENT, "");
    const follows = last?.scalar === scalar && last.offset + last.length * scalars[scalar].size === offset;
    if (follows && slots[last.firstSlot]?.path.replace(COMPONENT, "") === stem)
      Object.assign(last, { path: stem, length: last.length + 1 });
    else members.push({ path, scalar, offset, firstSlot, length: 1 });
  }
  const names = new Names();
  return members.map((member) => ({ ...member, identifier: names.for(member.path) }));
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
  private readonly members: Member[];
  private readonly isStruct: boolean;

  constructor(
    readonly layout: Layout,
    tags: Names,
  ) {
    const { scalar, offset } = slotAt(layout, 0);
    const { size } = scalars[scalar];
    this.members = membersOf(layout);
    this.isStruct = this.members.length > 1 || this.members[0]?.path !== "" || offset > 0 || layout.size % size > 0;
    this.name = this.isStruct ? `struct host_${tags.for(layout.type.replace(/^(struct|union) /, ""))}` : `cl_${scalar}`;
    this.stride = this.isStruct ? 1 : layout.size / size;
  }

  /** The type of one whole element. */
  get element(): string {
    return this.stride > 1 ? `${this.name}[${this.stride}]` : this.name;
  }

  get declaration(): string[] {
    if (!this.isStruct) return [];
    let end = 0;
    // No name from the document starts with an underscore.
    const paddingTo = (offset: number) => (offset > end ? [`cl_uchar _padding_${end}[${offset - end}];`] : []);
    const fields = this.members.flatMap(({ identifier, scalar, offset, length }) => {
      const lines = [...paddingTo(offset), `cl_${scalar} ${identifier}${length > 1 ? `[${length}]` : ""};`];
      end = offset + length * scalars[scalar].size;
      return lines;
    });
    return [
      comment(`${this.layout.type}, as the device's compiler lays it out: ${this.layout.size} bytes.`),
      "#pragma pack(push, 1)",
      ...block(this.name, [...fields, ...paddingTo(this.layout.size)], "};"),
      "#pragma pack(pop)",
    ];
  }

  /** One element's items in the initialiser of an array of `name`. */
  items(valueAt: (slot: number, scalar: ScalarName) => string): string[] {
    const values = ({ firstSlot, length, scalar }: Member) =>
      Array.from({ length }, (_, at) => valueAt(firstSlot + at, scalar));
    if (!this.isStruct)
      return [...this.members.flatMap(values), ...Array(this.stride - this.layout.slots.length).fill("0")];
    const fields = this.members.map(
      (member) => `.${member.identifier} = ${member.length > 1 ? braced(values(member)) : values(member)}`,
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

  /** An expression that points to one element with these items. */
  pointerTo(items: string[]): string {
    if (this.stride > 1) return `(${this.element})${braced(items)}`;
    return `&(${this.name})${this.isStruct ? items : braced(items)}`;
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
