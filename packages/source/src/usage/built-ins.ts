import { argumentsOf, type Node } from "../tree/nodes.ts";
import type { Notes } from "./notes.ts";
import { constant, constantIn, named } from "./sums.ts";
import { bytesOf, computed, counts, derived, moved, unknown, type Value } from "./values.ts";

function workItemQuery({ usage }: Notes, query: string, dimension: Value): Value {
  const axis = constantIn(dimension.sum);
  usage.usesGroups ||= /^(local|group)_id$/.test(query);
  if (axis === undefined || axis > 2) return unknown();
  if (query.endsWith("_id")) usage.dimensions = Math.max(usage.dimensions, axis + 1);
  return derived(named(`@${query}${axis}`));
}

function vectorData(notes: Notes, call: Node, args: Value[], isStore: boolean, width: number): Value {
  const [offset = unknown(), pointer = unknown()] = args.slice(-2);
  const type = argumentsOf(call).at(-1)?.type;
  const bytes = width * (type?.kind === "pointer" ? bytesOf(type.to) : 1);
  return notes.access(call, moved(pointer, offset, bytes), isStore ? "write" : "read");
}

/** What a built-in function gives, and what it tells of its arguments. */
export function builtinValue(notes: Notes, call: Node, name: string, args: Value[]): Value {
  const [a = unknown(), b = unknown(), c = unknown()] = args;
  const query = /^get_((?:global|local|group)_(?:id|size|offset)|num_groups)$/.exec(name)?.[1];
  if (query) return workItemQuery(notes, query, a);
  notes.usage.usesGroups ||= /^(barrier|(async_)?work_group_\w+)$/.test(name);
  if (name === "enqueue_kernel") notes.usage.enqueues = true;
  if (/^(native_|half_)?(r?sqrt|log(2|10)?|powr?)$/.test(name))
    notes.usage.positives = [...new Set([...(notes.usage.positives ?? []), ...a.from])];
  if (name === "mul24") return computed("*", a, b);
  if (/^(mad24|mad|fma)$/.test(name)) return computed("+", computed("*", a, b), c);
  if (/^(convert_|abs$|floor$|round$)/.test(name)) return a;
  if (/^(min|max|clamp)$/.test(name)) {
    const [inner, limit] = name === "clamp" ? [a, c] : counts(b) && !counts(a) ? [b, a] : [a, b];
    if (name !== "max") notes.bound(inner, limit);
    return counts(inner) ? derived(inner.sum, ...args) : unknown(...args);
  }
  const [, direction, width] = /^v(load|store)\D*(\d*)/.exec(name) ?? [];
  if (direction) return vectorData(notes, call, args, direction === "store", Number(width || 1));
  if (/^atom(ic)?_/.test(name)) return unknown(notes.access(call, a, "atomic"));
  const [, verb, pixel] = /^(read|write)_image(ui|i|f|h)$/.exec(name) ?? [];
  if (pixel && a.object) {
    notes.usage.pixels[a.object.name] = pixel;
    const place = verb === "write" ? b : (args.at(-1) ?? b);
    return notes.access(call, { ...derived(constant(0), place), object: a.object }, verb === "read" ? "read" : "write");
  }
  const isCopy = name.startsWith("async_");
  for (const [at, argument] of args.entries())
    if (argument.object && argumentsOf(call)[at]?.type.kind === "pointer")
      notes.access(call, { ...unknown(...args), object: argument.object }, isCopy && at === 0 ? "write" : "read");
  return unknown(...args);
}
