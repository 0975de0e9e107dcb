import type { Layout } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { builtinLayout, scalars } from "../data/index.ts";
import { type Body, type Declaration, findDeclarations } from "./declarations.ts";

export const PROBE_KERNEL = "clplay_probe";
const MOST_SLOTS = 65_536;
const MOST_PARTS = 5000;

const WIDTHS = ["", "2", "3", "4", "8", "16"];
const KINDS = ["", "signed char", ...Object.keys(scalars).flatMap((name) => WIDTHS.map((width) => name + width))];
const cases = (wanted: RegExp) =>
  KINDS.flatMap((kind, code) => (wanted.test(kind) ? [`const volatile global ${kind} *: ${code}, `] : [])).join("");

/** Pointer types are told apart, because a device without fp16 has pointers to half but no values of it. */
const PRELUDE = `
#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CLPLAY_DOUBLES ${cases(/^double/)}
#else
#define CLPLAY_DOUBLES
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define CLPLAY_HALVES ${cases(/^half./)}
#else
#define CLPLAY_HALVES
#endif
#define CLPLAY_KIND(x) _Generic((const volatile __typeof__(x) *)0, ${cases(/char|short|int|long|float|^half$/)}CLPLAY_DOUBLES CLPLAY_HALVES default: 0)
#define CLPLAY_OFFSET(x) ((global char *)&(x) - (global char *)clplay_out)
`;

/** A type or a field. `at` is where its size, offset, kind and array lengths start among the probe's answers. */
interface Part {
  name: string;
  at: number;
  dimensions: number;
  fields?: Part[];
}

export interface Probe {
  /** To append to the program's source. */
  source: string;
  answerCount: number;
  layouts(answers: ArrayLike<number>): Layout[];
}

function layoutOf(type: string, root: Part, answers: ArrayLike<number>): Layout {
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

function probeWith(types: string[], definitionOf: (name: string) => Declaration | undefined): Probe {
  const lines: string[] = [];
  let answerCount = 0;

  function fieldsOf({ isUnion, members }: Body, parent: string, depth: number): Part[] {
    // A union's members overlap, so its first stands for it.
    const shown = isUnion ? members.filter((member) => typeof member !== "string").slice(0, 1) : members;
    return shown.flatMap((member) => {
      if (typeof member === "string") lines.push(member);
      else if (member.name !== "") return [partOf(member, `${parent}.${member.name}`, depth + 1)];
      else if (member.body) return fieldsOf(member.body, parent, depth);
      return [];
    });
  }

  function partOf({ name, ...declaration }: Declaration, expression: string, depth: number): Part {
    let { type, body, dimensions } = declaration;
    for (let hops = 0, next = definitionOf(type); !body && next && hops < 32; hops++, next = definitionOf(type)) {
      [type, body, dimensions] = [next.type, next.body, dimensions + next.dimensions];
    }
    const indexed = (count: number) => expression + "[0]".repeat(count);
    const item = indexed(dimensions);
    const lengths = Array.from(
      { length: dimensions },
      (_, at) => `sizeof(${indexed(at)}) / sizeof(${indexed(at + 1)})`,
    );
    const at = answerCount;
    for (const answer of [`sizeof(${item})`, `CLPLAY_OFFSET(${item})`, body ? "0" : `CLPLAY_KIND(${item})`, ...lengths])
      lines.push(`clplay_out[${answerCount++}] = ${answer};`);
    return {
      name,
      at,
      dimensions,
      fields: body && depth < 16 && answerCount < MOST_PARTS ? fieldsOf(body, item, depth) : undefined,
    };
  }

  const roots = types.map((type) => ({
    type,
    part: partOf({ name: "", type, dimensions: 0 }, `(*(global ${type} *)clplay_out)`, 0),
  }));
  return {
    source: `\n${PRELUDE}\nkernel void ${PROBE_KERNEL}(global uint *clplay_out) {\n${lines.join("\n")}\n}\n`,
    answerCount,
    layouts: (answers) => roots.map(({ type, part }) => layoutOf(type, part, answers)),
  };
}

/**
 * Kernels that ask the device's compiler for the layout of some types. The first that builds is the one to run: where
 * `#if` chooses among definitions, the others name fields that do not exist. The last one takes structs as plain bytes.
 */
export function probesFor(types: string[], source: string): Probe[] {
  const found = findDeclarations(source);
  const probes = [0, 1, 2].map((choice) =>
    probeWith(types, (name) => found.get(name)?.[choice] ?? found.get(name)?.at(-1)),
  );
  return [...new Map([...probes, probeWith(types, () => undefined)].map((probe) => [probe.source, probe])).values()];
}
