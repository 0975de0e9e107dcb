import { imageTypes, type Kernel, type Parameter } from "@clplay/protocol";
import { type Token, tokenize } from "@clplay/source/lexer";
import { builtinLayout } from "../data/index.ts";
import { findDeclarations, isMadeOf } from "./declarations.ts";
import { answersIn, asking } from "./probes.ts";

const OPAQUE = ["sampler_t", "queue_t"];

/**
 * A driver tells an image or a sampler by its typedef's name. This asks the compiler what each such name stands for,
 * since `#if` often chooses that. A program with none needs no second build, and gets nothing.
 */
export function opaqueTypeProbe(kernels: Kernel[], texts: string[]) {
  const parameters = kernels.flatMap((kernel) => kernel.parameters ?? []);
  let found: ReturnType<typeof findDeclarations> | undefined;
  function candidatesFor({ type, space, access }: Parameter): string[] {
    if (!/^\w+$/.test(type) || builtinLayout(type) || [...imageTypes, ...OPAQUE].includes(type)) return [];
    if (access !== "none") return imageTypes;
    if (space !== "private") return [];
    found ??= findDeclarations(texts.filter((text) => text.includes("typedef")).join("\n"));
    const declarations = found;
    return OPAQUE.filter((opaque) => isMadeOf(type, declarations, (each) => each.type === opaque));
  }
  const questions = [...new Map(parameters.map((parameter) => [parameter.type, parameter])).values()].flatMap(
    (parameter) => candidatesFor(parameter).map((meaning) => ({ ...parameter, meaning })),
  );
  if (questions.length === 0) return undefined;
  const lines = questions.map(({ type, access, meaning }, at) =>
    asking(at, [`__builtin_types_compatible_p(${type}, ${access === "none" ? "" : `__${access} `}${meaning})`]),
  );
  return {
    /** To append to the program's source. */
    source: `\n${lines.join("\n")}\n`,
    /** The kernels with the true types, from those of the program that was built with `source`. */
    resolved(probed: Kernel[]): Kernel[] {
      const answers = answersIn(probed);
      const resolve = (parameter: Parameter) => {
        const found = questions.find(({ type }, at) => type === parameter.type && answers[at]);
        return found ? { ...parameter, type: found.meaning, typedef: found.type } : parameter;
      };
      return kernels.map((kernel) => ({ ...kernel, parameters: kernel.parameters?.map(resolve) }));
    },
  };
}

/**
 * Spells out these kernels' typedefs of images and samplers wherever they declare something. PoCL goes by a type's name:
 * it takes such an image for a buffer, so that writes are lost, and crashes on such a sampler.
 */
export function withoutOpaqueTypedefs(text: string, kernels: Kernel[]): string {
  const spellings = new Map(
    kernels
      .flatMap((kernel) => kernel.parameters ?? [])
      .flatMap(({ typedef, type, access }) =>
        typedef ? [[typedef, /write/.test(access) ? `__${access} ${type}` : type] as const] : [],
      ),
  );
  let [result, copiedTo] = ["", 0];
  let last: Token | undefined;
  for (const token of spellings.size > 0 ? tokenize(text) : []) {
    const spelling = last && token.kind === "name" && spellings.get(last.text);
    if (last && spelling) [result, copiedTo] = [result + text.slice(copiedTo, last.start) + spelling, last.end];
    last = token;
  }
  return result + text.slice(copiedTo);
}
