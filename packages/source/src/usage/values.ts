import { SCALAR_BYTES, type Type } from "../tree/types.ts";
import { constant, constantIn, minus, named, plus, times } from "./sums.ts";
import { idOf, isCounter, type Sum, UNKNOWN } from "./usage.ts";

/** What an expression is, in terms of the kernel's parameters and ids. A pointer's sum counts its object's elements. */
export interface Value {
  sum: Sum;
  /** The parameters that have gone into it. */
  from: string[];
  /** The parameter that it points into, or the image that it is. */
  object?: { name: string; elementBytes: number };
  /** The components of a vector that was put together. */
  parts?: Value[];
}

export const derived = (sum: Sum, ...sources: Value[]): Value => ({
  sum,
  from: [...new Set(sources.flatMap(({ from }) => from))],
});
export const unknown = (...sources: Value[]) => derived(named(UNKNOWN), ...sources);
export const counts = ({ sum }: Value) => sum.some(({ names }) => names.some(isCounter));

/** A struct counts as one byte: only pointers to the same struct are held against it. */
export function bytesOf(type: Type): number {
  if (type.kind === "array") return (type.length ?? 1) * bytesOf(type.of);
  return type.kind === "number" ? SCALAR_BYTES[type.scalar] * (type.width === 3 ? 4 : type.width) : 1;
}

export function moved(pointer: Value, by: Value, bytes: number): Value {
  const { object } = pointer;
  const step = constant(bytes / (object?.elementBytes ?? bytes));
  return { ...derived(plus(pointer.sum, times(by.sum, step)), pointer, by), object };
}

/** An id that a kernel puts together from its group's is the global one. */
function withGlobalIds(sum: Sum): Sum {
  return [0, 1, 2].reduce((all, axis) => {
    const has = (...names: string[]) => all.some((term) => term.factor === 1 && term.names.join() === names.join());
    const [group, size, local] = [idOf("group", axis), `@local_size${axis}`, idOf("local", axis)];
    if (!has(group, size) || !has(local)) return all;
    return plus(minus(all, plus(times(named(group), named(size)), named(local))), named(idOf("global", axis)));
  }, sum);
}

export function computed(opcode: string, a: Value, b: Value): Value {
  const known = constantIn(b.sum);
  const scaled = (factor: number) => {
    const own = constantIn(a.sum);
    return own === undefined ? times(a.sum, constant(factor)) : constant(Math.trunc(own * factor));
  };
  if (opcode === "+") return derived(withGlobalIds(plus(a.sum, b.sum)), a, b);
  if (opcode === "-") return derived(minus(a.sum, b.sum), a, b);
  if (opcode === "*") return derived(times(a.sum, b.sum), a, b);
  if (opcode === "/" && known) return derived(scaled(1 / known), a, b);
  if ((opcode === "<<" || opcode === ">>") && known !== undefined)
    return derived(scaled(2 ** (opcode === "<<" ? known : -known)), a, b);
  return opcode === "," ? b : unknown(a, b);
}

/** A component or a field. That of a parameter is an unknown of its own. */
export function partOf(whole: Value, part: string): Value {
  const given = part.length === 1 ? whole.parts?.["xyzw".indexOf(part)] : undefined;
  const [first] = whole.from;
  const name = whole.sum.length === 1 ? whole.sum[0]?.names.join() : undefined;
  return given ?? (name && name.split(".")[0] === first ? derived(named(`${name}.${part}`), whole) : unknown(whole));
}
