// clang must take the same side of each `#if` as the device's compiler. Only that knows its own macros, so it is asked.
import type { Kernel } from "@clplay/protocol";
import { builtins } from "../builtins/index.ts";
import { directivesIn } from "../lexer/index.ts";

/** Whether a condition takes its value, and not only whether it is defined. */
export type DriverMacros = Map<string, { hasValue: boolean }>;

const RESERVED = /^(_|cl_|cles_|CL_|CLK_|FP_|POCL|(AMD|NV|INTEL|ARM|QCOM)_?)/;
const OPERATORS = /^(__has_\w+|__is_\w+|__(LINE|FILE|COUNTER)__|__cplusplus)$/;
const BITS = 64;

/** The names in conditions that a driver may define. An include guard is none. */
export function driverMacrosIn(texts: Iterable<string>, defines: ReadonlyMap<string, string>): DriverMacros {
  const macros: DriverMacros = new Map();
  for (const text of texts) {
    const directives = [...directivesIn(text)];
    for (const [at, { name, operands }] of directives.entries()) {
      const next = directives[at + 1];
      const isGuard = name === "ifndef" && next?.name === "define" && next.operands.length === 1;
      if (isGuard || !/^(el)?if(n?def)?$/.test(name)) continue;
      const words = operands.map((token) => token.text).filter((word) => word !== "(");
      for (const [index, word] of words.entries()) {
        if (
          !/^\w+$/.test(word) ||
          OPERATORS.test(word) ||
          defines.has(word) ||
          !(RESERVED.test(word) || builtins.has(word))
        )
          continue;
        const hasValue = !name.endsWith("def") && words[index - 1] !== "defined";
        macros.set(word, { hasValue: hasValue || macros.get(word)?.hasValue === true });
      }
    }
  }
  return macros;
}

/** A kernel for each macro that is defined, with a parameter for each bit that is set in its value. */
export function macroQuestion(macros: DriverMacros): string {
  const bitsOf = (name: string) =>
    Array.from({ length: BITS }, (_, bit) => `#if ((${name} + 0) >> ${bit}) & 1\nint bit${bit},\n#endif\n`).join("");
  const kernels = [...macros].map(
    ([name, { hasValue }], at) =>
      `#ifdef ${name}\nkernel void macro${at}(\n${hasValue ? bitsOf(name) : ""}int end) {}\n#endif\n`,
  );
  return `${kernels.join("")}kernel void answered(int end) {}\n`;
}

/** Options for `clang -E`. A macro that is defined as itself stays in the text, for the driver to expand. */
export function macroFlags(macros: DriverMacros, answer: Kernel[]): string[] {
  return [...macros].flatMap(([name, { hasValue }], at) => {
    const kernel = answer.find((candidate) => candidate.name === `macro${at}`);
    if (!kernel) return [`-U${name}`];
    const bits = (kernel.parameters ?? []).flatMap((parameter) => /\d+/.exec(parameter.name) ?? []);
    const value = BigInt.asIntN(
      BITS,
      bits.reduce((all, bit) => all | (1n << BigInt(bit)), 0n),
    );
    return [`-U${name}`, `-D${name}=${hasValue ? `(${value})` : name}`];
  });
}
