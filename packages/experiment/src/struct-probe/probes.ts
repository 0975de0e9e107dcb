import type { Kernel, Layout } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { type Body, type Declaration, findDeclarations } from "./declarations.ts";
import { KINDS, layoutOf, type Part } from "./layout.ts";

const KERNEL_PREFIX = "clplay_probe_";
const MOST_PARTS = 5000;

const cases = (wanted: RegExp) =>
  KINDS.flatMap((kind, code) => (wanted.test(kind) ? [` + ${code} * CLPLAY_IS(x, ${kind})`] : [])).join("");

/** Not `_Generic`: NVIDIA's compiler takes it, and always chooses the default. */
const PRELUDE = `
#define CLPLAY_IS(x, type) __builtin_types_compatible_p(__typeof__(x), type)
#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CLPLAY_DOUBLES(x) ${cases(/^double/)}
#else
#define CLPLAY_DOUBLES(x)
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define CLPLAY_HALVES(x) ${cases(/^half./)}
#else
#define CLPLAY_HALVES(x)
#endif
#define CLPLAY_KIND(x) (0${cases(/char|short|int|long|float|^half$/)} CLPLAY_DOUBLES(x) CLPLAY_HALVES(x))
`;

/** The first answer is one that we know. A compiler that gets it wrong would have every float shown as bytes. */
const CONTROL = "CLPLAY_KIND(*(global float *)0)";

export interface Probe {
  /** To append to the program's source. */
  source: string;
  answerCount: number;
  /** From the kernels of the program that was built with `source`. */
  layouts(kernels: Kernel[]): Layout[];
}

/**
 * Each number is the length of an array in a parameter's type, which the driver tells as text. So nothing runs: code
 * that follows a stranger's macros is the stranger's code.
 */
export const asking = (at: number, questions: string[]) =>
  `kernel void ${KERNEL_PREFIX}${at}(${questions.map((question, index) => `global char (*clplay_${index})[${question} + 1]`).join(", ")}) {}`;

export function answersIn(kernels: Kernel[]): number[] {
  const answers: number[] = [];
  for (const { name, parameters = [] } of kernels.filter(({ name }) => name.startsWith(KERNEL_PREFIX))) {
    for (const [index, { type }] of parameters.entries())
      answers[Number(name.slice(KERNEL_PREFIX.length)) + index] = Number(/\[(\d+)/.exec(type)?.[1]) - 1;
  }
  return answers;
}

function answersOf(kernels: Kernel[]): number[] {
  const answers = answersIn(kernels);
  if (answers[0] !== KINDS.indexOf("float"))
    throw badInput("This driver does not tell the layout of structs and typedefs.");
  return answers;
}

function probeWith(types: string[], definitionOf: (name: string) => Declaration | undefined): Probe {
  const lines = [asking(0, [CONTROL])];
  let answerCount = 1;

  function fieldsOf({ isUnion, members }: Body, parent: string, parentOffset: string, depth: number): Part[] {
    // A union's members overlap, so its first stands for it.
    const shown = isUnion ? members.filter((member) => typeof member !== "string").slice(0, 1) : members;
    return shown.flatMap((member) => {
      if (typeof member === "string") lines.push(member);
      else if (member.name !== "") {
        const offset = `${parentOffset} + __builtin_offsetof(__typeof__(${parent}), ${member.name})`;
        return [partOf(member, `${parent}.${member.name}`, offset, depth + 1)];
      } else if (member.body) return fieldsOf(member.body, parent, parentOffset, depth);
      return [];
    });
  }

  function partOf({ name, ...declaration }: Declaration, expression: string, offset: string, depth: number): Part {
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
    const kind = /^enum\b/.test(type) ? `(sizeof(${item}) == 4) * ${KINDS.indexOf("int")}` : `CLPLAY_KIND(${item})`;
    const questions = [`sizeof(${item})`, offset, body ? "0" : kind, ...lengths];
    lines.push(asking(at, questions));
    answerCount += questions.length;
    return {
      name,
      at,
      dimensions,
      fields: body && depth < 16 && answerCount < MOST_PARTS ? fieldsOf(body, item, offset, depth) : undefined,
    };
  }

  const roots = types.map((type) => ({
    type,
    part: partOf({ name: "", type, dimensions: 0 }, `(*(global ${type} *)0)`, "0", 0),
  }));
  return {
    source: `\n${PRELUDE}\n${lines.join("\n")}\n`,
    answerCount,
    layouts: (kernels) => roots.map(({ type, part }) => layoutOf(type, part, answersOf(kernels))),
  };
}

/**
 * Sources that ask the device's compiler for the layout of some types. The first that builds is the one to read: where
 * `#if` chooses among definitions, those with more fields name some that do not exist. The last takes structs as bytes.
 */
export function probesFor(types: string[], source: string): Probe[] {
  const found = findDeclarations(source);
  const probes = [0, 1, 2].map((choice) =>
    probeWith(types, (name) => found.get(name)?.[choice] ?? found.get(name)?.at(-1)),
  );
  probes.sort((a, b) => b.answerCount - a.answerCount);
  return [...new Map([...probes, probeWith(types, () => undefined)].map((probe) => [probe.source, probe])).values()];
}
