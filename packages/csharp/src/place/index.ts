import type { Diagnostic } from "@clplay/protocol";
import type { TranslatedKernel } from "../translation.ts";

const wordsOf = (line: string) => [...line.replace(/\/\/.*/, "").matchAll(/[\p{L}\p{N}_]+/gu)];

/** Moves a driver's diagnostic from the generated code to the C#. One with no origin keeps its message alone. */
export function toCSharpPlace(
  diagnostic: Diagnostic,
  kernel: TranslatedKernel,
  files: Record<string, string>,
): Diagnostic {
  const { file, line, column, endColumn: _, ...rest } = diagnostic;
  // A note can point into one of the driver's own headers.
  if (file !== undefined && /\.h$/i.test(file)) return diagnostic;
  const origin = line === undefined ? undefined : kernel.origins[line - 1];
  if (line === undefined || !origin) return { ...rest, file: kernel.file };

  const generated = wordsOf(kernel.code?.split("\n")[line - 1] ?? "");
  const word = generated.find(({ 0: text, index }) => column && index < column && column <= index + text.length);
  if (!word) return { ...rest, ...origin };
  let earlier = generated.filter((other) => other[0] === word[0] && other.index < word.index).length;
  const spellings = [word[0], word[0].replace(/_\d*$/, "")];

  // A statement is one generated line, however many lines it has in C#.
  const lines = (files[origin.file] ?? "").replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  for (const [offset, text] of lines.slice(origin.line - 1).entries()) {
    for (const { 0: found, index } of wordsOf(text)) {
      if (!spellings.includes(found) || earlier-- > 0) continue;
      const place = { line: origin.line + offset, column: index + 1, endColumn: index + 1 + found.length };
      return { ...rest, file: origin.file, ...place };
    }
    if (/[;{]/.test(text)) break;
  }
  return { ...rest, ...origin };
}
