import type { MachineCode } from "@clplay/protocol";
import { describeDiff, describeResources, languageName } from "@clplay/source/code-text";
import { print, styled } from "./terminal.ts";

const SIGNS = { added: ["green", "+"], removed: ["red", "-"] } as const;

/** The code, with each source line above the instructions that come from it. */
export function printCode(code: MachineCode, sourceLine: (file: string, line: number) => string): void {
  const { target, language, compiler, notes, kernels, lines, diff } = code;
  print(
    styled("bold", languageName(language) + (target === language ? "" : ` for ${target}`)),
    `, made by ${compiler}`,
  );
  for (const note of notes) print(styled("dim", note));
  for (const kernel of kernels) {
    const facts = describeResources(
      kernel,
      diff?.kernels.find(({ name }) => name === kernel.name),
    );
    const told = facts.map(({ name, value, was }) => `${name} ${value}${was ? ` (was ${was})` : ""}`);
    if (told.length > 0) print(styled("bold", kernel.name), `: ${told.join("; ")}`);
  }
  if (diff) print(describeDiff(diff));
  print();
  let shown = "";
  for (const { text, file, line, kind, change } of lines) {
    const place = file === undefined || line === undefined ? "" : `${file}:${line}`;
    const isNew = kind === undefined && change !== "removed" && place !== shown;
    if (isNew) print(styled("cyan", file && line ? `; ${place}: ${sourceLine(file, line)}` : "; no source line"));
    if (isNew) shown = place;
    print(change ? styled(SIGNS[change][0], SIGNS[change][1] + text) : diff ? ` ${text}` : text);
  }
  print();
}
