import { randomUUID } from "node:crypto";
import type { TextRange } from "@clplay/protocol";
import { baseName } from "@clplay/protocol/paths";
import { includeLines, scanIncludes } from "@clplay/source/includes";
import type { Position, Range } from "vscode-languageserver-types";
import { sha256 } from "../build/prepared-program.ts";
import type { Route, Step } from "./routes.ts";
import type { Unit } from "./unit.ts";

const [OPENED, BEFORE, AFTER] = [".clplay-view", ".clplay-before", ".clplay-after"];
const SUFFIX = /\.clplay-(view|before|after)\b/g;
const ONCE = /^\s*#\s*pragma\s+once\b/m;
/** What clangd says in a view whose route leads through a branch that is not taken. */
export const NOT_REACHED = "clplay_not_reached";

export const withoutSuffixes = (text: string) => text.replace(SUFFIX, "");

const linesIn = (text: string) => text.split("\n").length - 1;

const includes = (text: string, path: string) =>
  text.includes(baseName(path)) && scanIncludes(text).some(({ name }) => baseName(name) === baseName(path));

/** A file cut in two at an include. Each half is whole in its conditions, and keeps its lines. */
function halvesOf(text: string, { path, start, end, depth }: Step, at: number): [string, string][] {
  const reopened = "#if 1\n".repeat(depth) + "\n".repeat(Math.max(linesIn(text.slice(0, end)) - depth, 0));
  return [
    [path + BEFORE, `${text.slice(0, start)}#define __clplay_step${at} 1\n${"#endif\n".repeat(depth)}`],
    [path + AFTER, reopened + text.slice(end)],
  ];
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
 *
 * clangd answers only about the file that it has open. So a header is opened in place of its include: between the halves
 * of the files on its route, which makes the same program.
 */
export class View {
  readonly text: string;
  /** clangd would index a file with a header's name, and offer its contents in every other document. */
  readonly openedAs: string;
  private readonly linesAbove: number;
  private readonly lineCount: number;

  /** `texts` may have emptied bodies. The route is one through those texts. */
  constructor(
    readonly unit: Unit,
    readonly path: string,
    private readonly texts = unit.files,
    private readonly route: Route = { root: unit.main, steps: [] },
  ) {
    const { steps, root } = route;
    const roots = [...unit.prelude, unit.main];
    const before = [...roots.slice(0, roots.indexOf(root)), ...steps.map((step) => step.path + BEFORE)];
    const after = [...steps.map((step) => step.path + AFTER).reverse(), ...roots.slice(roots.indexOf(root) + 1)];
    const taken = steps.map((_, at) => `defined __clplay_step${at}`).join(" && ");
    const context = includeLines(path, before) + (taken && `#if !(${taken})\n#error ${NOT_REACHED}\n#endif\n`);
    const isMain = path === unit.main;
    const stable = isMain ? unit.setupKey : sha256(unit.key + JSON.stringify(route));
    const own = texts.get(path) ?? "";
    this.openedAs = isMain ? path : path + OPENED;
    this.linesAbove = linesIn(context) + 2;
    this.lineCount = linesIn(own) + 1;
    // A macro that ends the text in a backslash takes the first of the two line ends.
    const rest = after.length > 0 ? `\n\n${includeLines(path, after)}` : "";
    this.text = `; // ${unit.isComplete ? stable : randomUUID()}\n${context}#line 1\n${own}${rest}`;
  }

  /** The same view of another text. */
  withText(text: string): View {
    return new View(this.unit, this.path, new Map(this.texts).set(this.path, text), this.route);
  }

  get ownText(): string {
    return this.texts.get(this.path) ?? "";
  }

  get filesToWrite(): Map<string, string> {
    const { files, main } = this.unit;
    const { root, steps } = this.route;
    const written = new Map(this.texts);
    // The main file changes with every key, so it is written only where an include may name it.
    if ([...files.values()].some((text) => includes(text, main))) written.set(main, files.get(main) ?? "");
    else if (root === main) written.delete(main);
    for (const [at, step] of steps.entries())
      for (const half of halvesOf(this.texts.get(step.path) ?? "", step, at)) written.set(...half);
    // These are read under other names, so their pragma would not keep them from being read again.
    for (const path of this.path === main ? [] : [this.path, ...steps.map((step) => step.path)])
      if (ONCE.test(written.get(path) ?? "")) written.set(path, "");
    return written;
  }

  positionOf({ line, column }: { line: number; column: number }): Position {
    return { line: line - 1 + this.linesAbove, character: column - 1 };
  }

  /** Where a range that clangd gives lies in the user's files. */
  locate(path: string, range: Range): { path: string; range: TextRange } | undefined {
    if (path !== this.openedAs) return { path: withoutSuffixes(path), range: rangeOf(range) };
    const line = range.start.line - this.linesAbove;
    return line >= 0 && line < this.lineCount ? { path: this.path, range: rangeOf(range, this.linesAbove) } : undefined;
  }
}
