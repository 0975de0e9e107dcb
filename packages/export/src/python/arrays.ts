import {
  Elements,
  encodeElement,
  isDense,
  isFloat,
  isWide,
  RANDOM_BITS,
  rampOf,
  randomRange,
  scalars,
} from "@clplay/experiment/data";
import type { PlannedBuffer } from "@clplay/experiment/plan";
import { type Init, type Layout, type ScalarName, toBase64 } from "@clplay/protocol";
import { type Data, type DataPlaces, survivesAsNumbers } from "../program/data.ts";
import { type Member, membersOf } from "../program/members.ts";
import { identifierOf, Names } from "../program/names.ts";
import { inputOf } from "../program/outline.ts";
import { call, dictionary, list, literal, number, tuple } from "./text.ts";

const numpyType = (scalar: ScalarName) =>
  `np.${isFloat(scalar) ? "float" : scalar.startsWith("u") ? "uint" : "int"}${8 * scalars[scalar].size}`;

const range = <Item>(length: number, itemAt: (at: number) => Item) => Array.from({ length }, (_, at) => itemAt(at));

/** Scalars and vectors with no padding are plain arrays, with a row for each vector. All else is records. */
export const isRecord = (layout: Layout) => !isDense(layout) || membersOf(layout).length > 1;

function fieldsOf(layout: Layout): (Member & { name: string })[] {
  const names = new Names((path) => path || (layout.slots.length === 3 ? "xyz" : "values"));
  return membersOf(layout).map((member) => ({ ...member, name: names.for(member.path) }));
}

/** Values in the widest type of their kind, for an array of their flat indices. */
function generated(init: Extract<Init, { kind: "ramp" | "random" }>, scalar: ScalarName, indices: string): string {
  if (init.kind === "random") {
    const kind = isFloat(scalar) ? "reals" : isWide(scalar) ? "longs" : "integers";
    const [low, high] = randomRange(init, scalar).map((limit) => (isFloat(scalar) ? real(limit) : String(limit)));
    const bits = isFloat(scalar) ? `, ${init.bits ?? RANDOM_BITS}` : "";
    return `random_${kind}(${init.seed ?? 0}, ${indices}, ${low}, ${high}${bits})`;
  }
  const [start, step] = rampOf(init, scalar);
  const operand = indices.includes(" + ") ? `(${indices})` : indices;
  if (Number(start) === 0 && Number(step) === 1) return operand;
  // Sums of 64 bits wrap around, as the ramp does.
  const [first, rise] = [start, step].map((value) =>
    isFloat(scalar) ? real(value) : BigInt.asIntN(64, BigInt(value)),
  );
  return `(${first} + ${rise} * ${operand}${isWide(scalar) ? ".astype(np.int64)" : ""})`;
}

/** Python's integers have no end, so a large one would not be rounded as a double is. */
const real = (value: number | bigint) => number(value).replace(/^-?\d+$/, "$&.0");

/** Writes expressions for numpy arrays that have the device's layout, and keeps the record types that they name. */
export class Arrays {
  private readonly types = new Map<string, { name: string; declaration: string }>();
  private readonly names = new Names((type) => `${identifierOf(type.replace(/^(struct|union) /, ""))}_dtype`);

  constructor(private readonly places: DataPlaces) {}

  get declarations(): string[] {
    return [...this.types.values()].map(({ declaration }) => declaration);
  }

  input(buffer: PlannedBuffer): string {
    const { layout, count, spec } = buffer;
    const { init = { kind: "zero" } } = spec;
    const width = layout.slots.length;
    if (init.kind === "zero") return call("np.zeros", this.shapeOf(layout, count), this.typeOf(layout));
    if (init.kind === "values" || init.kind === "file") return this.data(inputOf(buffer));
    if (init.kind === "constant") {
      const element = new Elements(layout, encodeElement(init.value, layout));
      return this.repeating(layout, count, (member) => this.literalOf(element, 0, member));
    }
    if (!isRecord(layout)) {
      const scalar = layout.slots[0]?.scalar ?? "uchar";
      return `${generated(init, scalar, `np.arange(${count * width})`)}.astype(${numpyType(scalar)})${this.rowsOf(layout)}`;
    }
    return this.repeating(layout, count, ({ scalar, firstSlot, length }) => {
      const within =
        length > 1
          ? `[:, None] + np.arange(${firstSlot}, ${firstSlot + length})`
          : firstSlot > 0
            ? ` + ${firstSlot}`
            : "";
      return generated(init, scalar, `${width} * np.arange(${count})${within}`);
    });
  }

  data(data: Data): string {
    const { layout, count } = data;
    const placed = this.places.place(data);
    if (!("file" in placed)) return this.holding(layout, placed.bytes, placed.isListable);
    return call("read_data", literal(placed.file), this.typeOf(layout), this.shapeOf(layout, count));
  }

  /** One value, as a kernel takes it. */
  argument(layout: Layout, value: Uint8Array | string): string {
    if (typeof value !== "string" && !survivesAsNumbers(layout, value)) return this.holding(layout, value, false);
    const contentOf = (member: Member) =>
      typeof value === "string" ? value : this.literalOf(new Elements(layout, value), 0, member);
    const [member] = membersOf(layout);
    if (!member || isRecord(layout)) return this.repeating(layout, 1, contentOf);
    if (member.length === 1) return call(this.typeOf(layout), contentOf(member));
    return typeof value === "string"
      ? call("np.full", member.length, value, this.typeOf(layout))
      : call("np.array", contentOf(member), this.typeOf(layout));
  }

  private holding(layout: Layout, bytes: Uint8Array, isListable: boolean): string {
    const type = this.typeOf(layout);
    if (!isListable) {
      const pieces = toBase64(bytes).match(/.{1,76}/g) ?? [];
      return (
        call("np.frombuffer", call("base64.b64decode", pieces.map(literal).join("\n")), type) + this.rowsOf(layout)
      );
    }
    const [elements, count] = [new Elements(layout, bytes), bytes.length / layout.size];
    const valuesOf = (member: Member) => list(range(count, (at) => this.literalOf(elements, at, member)));
    return isRecord(layout)
      ? this.repeating(layout, count, valuesOf)
      : call("np.array", ...membersOf(layout).map(valuesOf), type);
  }

  /** An array whose members have these values, which numpy broadcasts. */
  private repeating(layout: Layout, count: number, contentOf: (member: Member) => string): string {
    const fields = fieldsOf(layout).map((field) => [field.name, contentOf(field)] as const);
    return isRecord(layout)
      ? call("records", count, this.typeOf(layout), dictionary(fields))
      : call("np.full", this.shapeOf(layout, count), ...fields.map(([, value]) => value), this.typeOf(layout));
  }

  private literalOf(elements: Elements, element: number, { scalar, firstSlot, length }: Member): string {
    const first = element * elements.layout.slots.length + firstSlot;
    const values = range(length, (at) => number(elements.get(first + at), scalar));
    return length > 1 ? list(values) : String(values);
  }

  private shapeOf(layout: Layout, count: number): string {
    return this.rowsOf(layout) ? tuple([count, layout.slots.length]) : String(count);
  }

  private rowsOf(layout: Layout): string {
    return isRecord(layout) || layout.slots.length === 1 ? "" : `.reshape(-1, ${layout.slots.length})`;
  }

  private typeOf(layout: Layout): string {
    if (!isRecord(layout)) return numpyType(layout.slots[0]?.scalar ?? "uchar");
    const known = this.types.get(layout.type);
    if (known) return known.name;
    const name = this.names.for(layout.type);
    const fields = fieldsOf(layout);
    const column = (cellOf: (field: (typeof fields)[number]) => string) => list(fields.map(cellOf));
    const description = dictionary([
      ["names", column((field) => literal(field.name))],
      [
        "formats",
        column(({ scalar, length }) => (length > 1 ? `(${numpyType(scalar)}, ${length})` : numpyType(scalar))),
      ],
      ["offsets", column(({ offset }) => String(offset))],
      ["itemsize", String(layout.size)],
    ]);
    this.types.set(layout.type, { name, declaration: `${name} = np.dtype(${description})` });
    return name;
  }
}
