import { type Diagnostic, placeOf, type TextRange } from "@clplay/protocol";
import { baseName } from "@clplay/protocol/paths";
import type { Answer } from "@clplay/source/live";
import { CONFINED } from "../build/results.ts";
import { type EditorProgram, howToTrust } from "./program.ts";

export interface Note {
  file: string;
  range: TextRange;
  message: string;
}

/** A diagnostic as an editor shows it: always at a place, and with its notes. */
export interface Problem extends Note {
  severity: Diagnostic["severity"];
  /** Who says so. */
  source: string;
  notes: Note[];
}

/** What has no place is shown on the first line of `homes`, the open files that rely on the program. */
export function problemsOf(
  program: EditorProgram,
  answer: Answer,
  source: string,
  homes: string[],
  paths: ReadonlyMap<string, string>,
): Problem[] {
  const linesByName = new Map<string, string[]>();
  function rangeIn(name: string, { line = 1, column, endColumn }: Partial<Diagnostic>): TextRange {
    const lines = linesByName.get(name) ?? program.textOf(name)?.split("\n") ?? [];
    linesByName.set(name, lines);
    const text = lines[line - 1] ?? "";
    const startColumn = column ?? text.search(/\S|$/) + 1;
    const end = endColumn ?? (column === undefined ? text.length + 1 : startColumn);
    return { startLineNumber: line, startColumn, endLineNumber: line, endColumn: end };
  }
  function noteOf(diagnostic: Diagnostic): Note | undefined {
    const { file: name, line, message, hint } = diagnostic;
    if (name === undefined || line === undefined || program.isEmbedded(name)) return undefined;
    return {
      file: program.fileOf(name),
      range: rangeIn(name, diagnostic),
      message: hint ? `${message}\n${hint}` : message,
    };
  }
  const pathOf = (file: string) => paths.get(file) ?? file;
  const atTop = (message: string): Note[] => homes.map((file) => ({ file, range: rangeIn(pathOf(file), {}), message }));

  const problems: Problem[] = program.notices
    .flatMap(atTop)
    .map((note) => ({ ...note, severity: "warning", source: "clplay", notes: [] }));
  let open: Problem[] | undefined;
  for (const diagnostic of answer.diagnostics) {
    const { severity, message, hint, file } = diagnostic;
    const note = noteOf(diagnostic);
    if (open && severity === "note") {
      const text =
        diagnostic === CONFINED
          ? `The compiler gets no files from outside the folder. ${howToTrust(program.folder)}`
          : message;
      for (const problem of open)
        if (note) problem.notes.push(note);
        else problem.message += `\n${text}`;
      continue;
    }
    const said = [file === undefined ? message : `${placeOf(diagnostic)}: ${message}`, hint ?? []].flat().join("\n");
    open = (note ? [note] : atTop(said)).map((place) => ({ ...place, severity, source, notes: [] }));
    problems.push(...open);
  }

  // Some editors show nothing of a file that is not open, and the program would seem to build.
  const errors = problems.filter(({ severity }) => severity === "error");
  const [first] = errors;
  if (!first || errors.some(({ file }) => homes.includes(file))) return problems;
  const name = baseName(first.file);
  const message = `${name}:${first.range.startLineNumber}: ${first.message}`;
  const pointers = homes.map((file) => {
    const lines = program.textOf(pathOf(file))?.split("\n") ?? [];
    const line =
      Math.max(
        lines.findIndex((text) => /^\s*#\s*include/.test(text) && text.includes(name)),
        0,
      ) + 1;
    return { ...first, file, range: rangeIn(pathOf(file), { line }), message, notes: [first] };
  });
  return [...problems, ...pointers];
}
