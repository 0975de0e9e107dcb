import type { Shape } from "@clplay/protocol";
import { bytesOfNumber, SCALAR_BYTES, type Type } from "../tree/types.ts";

/** Of a larger value, only the first scalars are noted. */
export const MOST_LEAVES = 64;

const OPAQUE =
  /^(void|function|image\dd\w*_t|(sampler|event|clk_event|queue|reserve_id|ndrange)_t|atomic_\w+)$|\bpipe\b/;

const roundedUp = (size: number, alignment: number) => Math.ceil(size / alignment) * alignment;

function laidOut(type: Type, pointerBytes: number): [Shape, alignment: number] {
  if (type.kind === "pointer") return [{ kind: "pointer", size: pointerBytes }, pointerBytes];
  if (type.kind === "number") {
    const [scalar, size] = [
      { kind: "number", scalar: type.scalar, size: SCALAR_BYTES[type.scalar] } as const,
      bytesOfNumber(type),
    ];
    return [type.width > 1 ? { kind: "vector", of: scalar, length: type.width, size } : scalar, size];
  }
  if (type.kind === "array") {
    const [[of, alignment], length] = [laidOut(type.of, pointerBytes), type.length ?? 0];
    return [{ kind: "array", of, length, size: length * of.size }, alignment];
  }
  if (type.kind === "other") {
    if (type.name === "bool") return [{ kind: "bool", size: 1 }, 1];
    const size = /^atomic_(u?long|double)/.test(type.name) ? 8 : 4;
    // What is left is an enum.
    return [OPAQUE.test(type.name) ? { kind: "opaque", size } : { kind: "number", scalar: "int", size }, size];
  }
  const { record } = type;
  if (!record?.fields.length) return [{ kind: "opaque", size: 0 }, 1];
  let [end, widest] = [0, record.alignment];
  const fields = record.fields.map((field) => {
    const [shape, natural] = laidOut(field.type, pointerBytes);
    const alignment = Math.max(field.isPacked ? 1 : natural, field.alignment);
    const offset = record.isUnion ? 0 : roundedUp(end, alignment);
    [end, widest] = [Math.max(end, offset + shape.size), Math.max(widest, alignment)];
    return { name: field.name, offset, shape };
  });
  return [{ kind: "struct", fields, size: roundedUp(end, widest) }, widest];
}

/** By the language's rules. A reader holds the size against the device's before it trusts the offsets. */
export const shapeOf = (type: Type, pointerBytes: number): Shape => laidOut(type, pointerBytes)[0];

export interface Leaf {
  /** What follows a value's name to reach it, such as `.pos.x` or `[3]`. */
  path: string;
  offset: number;
  shape: Shape;
}

/** A value's own parts. */
export function* partsOf(shape: Shape): Generator<Leaf> {
  if (shape.kind === "struct")
    for (const { name, ...field } of shape.fields) yield { ...field, path: name && `.${name}` };
  if (shape.kind !== "vector" && shape.kind !== "array") return;
  for (let at = 0; at < shape.length; at++) {
    const path = shape.kind === "array" ? `[${at}]` : `.${shape.length > 4 ? `s${at.toString(16)}` : "xyzw"[at]}`;
    yield { path, offset: at * shape.of.size, shape: shape.of };
  }
}

/** The scalars that are noted of a value, in their order. */
export function leavesOf(shape?: Shape): Leaf[] {
  const leaves: Leaf[] = [];
  function add(leaf: Leaf): void {
    if (/^(number|bool|pointer)$/.test(leaf.shape.kind)) leaves.push(leaf);
    for (const part of partsOf(leaf.shape)) {
      if (leaves.length === MOST_LEAVES) return;
      add({ ...part, path: leaf.path + part.path, offset: leaf.offset + part.offset });
    }
  }
  if (shape) add({ path: "", offset: 0, shape });
  return leaves;
}
