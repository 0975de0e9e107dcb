import type { Layout } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { builtinLayout, scalars } from "../data/index.ts";

const MOST_SLOTS = 65_536;

const WIDTHS = ["", "2", "3", "4", "8", "16"];
/** The built-in types, by the number that the probe answers for each. */
export const KINDS = [
  "",
  "signed char",
  ...Object.keys(scalars).flatMap((name) => WIDTHS.map((width) => name + width)),
];

/** A type or a field. `at` is where its size, offset, kind and array lengths start among the probe's answers. */
export interface Part {
  name: string;
  at: number;
  dimensions: number;
  fields?: Part[];
}

export function layoutOf(type: string, root: Part, answers: ArrayLike<number>): Layout {
  const slots: Layout["slots"] = [];
  const add = (slot: Layout["slots"][number]) => {
    if (slots.push(slot) > MOST_SLOTS)
      throw badInput(`${type} is over the limit of ${MOST_SLOTS} scalars in one type.`);
  };
  const join = (path: string, field: string) => (path && field ? `${path}.${field}` : path + field);

  function expand(part: Part, path: string, shift: number, dimension = 0) {
    const [size = 0, offset = 0, kind = 0, ...lengths] = Array.from(
      { length: 3 + part.dimensions },
      (_, at) => answers[part.at + at] ?? 0,
    );
    const builtin = builtinLayout(KINDS[kind] ?? "");
    if (size === 0) return;
    if (dimension < part.dimensions) {
      const stride = lengths.slice(dimension + 1).reduce((all, length) => all * length, size);
      for (let at = 0; at < (lengths[dimension] ?? 0); at++)
        expand(part, `${path}[${at}]`, shift + at * stride, dimension + 1);
    } else if (builtin) {
      for (const slot of builtin.slots)
        add({ ...slot, path: join(path, slot.path), offset: shift + offset + slot.offset });
    } else if (part.fields?.some(({ at }) => answers[at])) {
      for (const field of part.fields) expand(field, join(path, field.name), shift);
    } else {
      for (let at = 0; at < size; at++)
        add({ path: size > 1 ? `${path}[${at}]` : path, scalar: "uchar", offset: shift + offset + at });
    }
  }

  expand(root, "", 0);
  if (slots.length === 0) throw badInput(`${type} holds nothing.`);
  const size = Array.from({ length: root.dimensions }, (_, at) => answers[root.at + 3 + at] ?? 1).reduce(
    (all, length) => all * length,
    answers[root.at] ?? 0,
  );
  return { type, size, slots };
}
