import { randomUUID } from "node:crypto";
import type { TextRange } from "@clplay/protocol";
import { baseName } from "@clplay/protocol/paths";
import { type Include, includeLines, includesOf, scanIncludes } from "@clplay/source/includes";
import { directivesIn, nestingOf } from "@clplay/source/lexer";
import type { Position, Range } from "vscode-languageserver-types";
import type { Unit } from "./unit.ts";

const OWN_LINES = 2;

const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

const names = (found: Include[], path: string) => found.some(({ name }) => baseName(name) === baseName(path));
const includes = (text: string, path: string) => names(scanIncludes(text), path);

/** A header often relies on what the main file has declared or included before it. */
function textBefore(header: string, { main, files }: Unit): string {
  // Had another header brought it in already, its include guard would hide all of it.
  if ([...files].some(([path, text]) => path !== main && includes(text, header))) return "";
  const text = files.get(main) ?? "";
  let depth = 0;
  for (const directive of directivesIn(text)) {
    if (names(includesOf(directive), header)) return depth === 0 ? `${text.slice(0, directive.start)}\n` : "";
    depth += nestingOf(directive);
  }
  return "";
}

/** The prelude, up to its first file that is this one or may bring it in. */
function preludeBefore(path: string, { main, prelude, files }: Unit): string[] {
  if (path === main) return prelude;
  const brings = (file: string) => file === path || includes(files.get(file) ?? "", path);
  const end = prelude.findIndex(brings);
  if (end >= 0) return prelude.slice(0, end);
  return includes(files.get(main) ?? "", path) ? prelude : [];
}

export const rangeOf = ({ start, end }: Range, linesAbove = 0): TextRange => ({
  startLineNumber: start.line - linesAbove + 1,
  startColumn: start.character + 1,
  endLineNumber: end.line - linesAbove + 1,
  endColumn: end.character + 1,
});

/**
 * One of a unit's files as clangd gets it, below a few lines of ours. The first is a lone `;`, which keeps the user's
 * includes out of the preamble: there clangd skips the bodies of functions, and so their errors, and an edit to a
 * leading comment or define would rebuild it. Its comment makes clangd parse again when only a header has changed.
 */
export class View {
  readonly text: string;
  /** clangd would index a file with a header's name, and offer its contents in every other document. */
  readonly openedAs: string;
  private readonly linesAbove: number;
  private readonly preludeLines: number;

  constructor(
    readonly unit: Unit,
    readonly path: string,
    private readonly abridged = unit.files,
  ) {
    const prelude = preludeBefore(path, unit);
    const context = includeLines(path, prelude) + (path === unit.main ? "" : textBefore(path, unit));
    this.preludeLines = prelude.length;
    this.linesAbove = count(context, /\n/g) + OWN_LINES;
    this.openedAs = path === unit.main ? path : `${path}.view`;
    const revision = unit.isComplete ? unit.setupKey : randomUUID();
    this.text = `; // ${revision}\n${context}#line 1\n${abridged.get(path) ?? ""}`;
  }

  /** The main file changes with every key, so it is written only where an include may name it. */
  get filesToWrite(): Map<string, string> {
    const { files, main } = this.unit;
    const name = baseName(main);
    const isIncluded = [...files.values()].some((text) => text.includes(name) && includes(text, main));
    return isIncluded ? files : new Map([...this.abridged].filter(([path]) => path !== main));
  }

  positionOf({ line, column }: { line: number; column: number }): Position {
    return { line: line - 1 + this.linesAbove, character: column - 1 };
  }

  /** Where a range that clangd gives lies in the user's files. */
  locate(path: string, range: Range): { path: string; range: TextRange } | undefined {
    const { main, prelude } = this.unit;
    const { line } = range.start;
    if (path !== this.openedAs) {
      // A header's view knows the rest of the main file from clangd's index of the main file's view.
      return { path, range: rangeOf(range, path === main ? OWN_LINES + prelude.length : 0) };
    }
    if (line >= this.linesAbove) return { path: this.path, range: rangeOf(range, this.linesAbove) };
    const isOfMain = line > this.preludeLines && line < this.linesAbove - 1;
    return isOfMain ? { path: main, range: rangeOf(range, 1 + this.preludeLines) } : undefined;
  }
}
