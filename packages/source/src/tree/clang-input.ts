import { tokenize } from "../lexer/index.ts";
import { SCALAR_BYTES } from "./types.ts";

/** The pragmas that change what a program means. Those for loops may name macros that are gone. */
const KEPT_DIRECTIVE = /^#\s*pragma\s+(OPENCL|STDC|pack)\b/;

/** The output of `clang -E` without its line markers. All else keeps its offset. */
export const withoutMarkers = (preprocessed: string) =>
  preprocessed.replace(/^[ \t]*#.*/gm, (line) =>
    KEPT_DIRECTIVE.test(line.trimStart()) ? line : " ".repeat(line.length),
  );

const TYPES = Object.entries(SCALAR_BYTES).flatMap(([scalar, bytes]) =>
  [1, 2, 3, 4, 8, 16].map((width) => ({
    name: `${scalar}${width > 1 ? width : ""}`,
    bytes: bytes * (width === 3 ? 4 : width),
    needs: { half: "cl_khr_fp16", double: "cl_khr_fp64" }[scalar],
  })),
);

/** The built-in that a name in the tree stands for. */
export const builtinName = (name: string) => name.replace(/^AS_/, "as_");

function reinterpretations({ name, bytes }: (typeof TYPES)[number]): string[] {
  return TYPES.filter((from) => from.bytes === bytes).map((from) => {
    const declaration = `${name} __attribute__((overloadable)) AS_${name}(${from.name});`;
    return from.needs ? `#ifdef ${from.needs}\n${declaration}\n#endif` : declaration;
  });
}

/**
 * The text to parse, with the same offsets, and a header to read before it. clang counts bytes, so there is only ASCII.
 * `as_float` and its like are macros, within which the tree's ranges are of no use, so in functions they become functions.
 */
export function clangInput(text: string): { text: string; header: string } {
  const used = new Set<(typeof TYPES)[number]>();
  let [renamed, copiedTo, depth, isConstant] = ["", 0, 0, false];
  for (const token of /\bas_/.test(text) ? tokenize(text) : []) {
    depth += token.text === "{" ? 1 : token.text === "}" ? -1 : 0;
    if (depth === 0 && (token.text === "=" || token.text === ";")) isConstant = token.text === "=";
    const type =
      depth > 0 &&
      !isConstant &&
      token.text.startsWith("as_") &&
      TYPES.find(({ name }) => name === token.text.slice(3));
    if (!type) continue;
    used.add(type);
    renamed += `${text.slice(copiedTo, token.start)}AS_`;
    copiedTo = token.start + 3;
  }
  const halves = (state: string) => `#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : ${state}\n#endif`;
  return {
    text: (renamed + text.slice(copiedTo)).replace(/[\u0080-\uFFFF]/g, "x"),
    header: `${[halves("enable"), ...[...used].flatMap(reinterpretations)].join("\n")}\n`,
  };
}
