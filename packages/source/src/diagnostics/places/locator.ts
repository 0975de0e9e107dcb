import type { Diagnostic } from "@clplay/protocol";
import { baseName } from "@clplay/protocol/paths";
import { directivesIn, tokenize } from "../../lexer/index.ts";
import { DRIVER_SOURCE, FileNames } from "./file-names.ts";
import { LineDirectives, type PhysicalLine } from "./line-directives.ts";
import { type Sources, type Texts, textsOf } from "./sources.ts";
import { tokenAt } from "./token.ts";

/** A place in a driver's terms: its name for the file, and a column that counts bytes. 0 means unknown. */
export type LoggedPlace = { name: string; line: number; column: number };

export type Place = Pick<Diagnostic, "file" | "line" | "column" | "endColumn">;

/** What else is known of a place. It decides between lines to which `#line` gave the same number. */
export interface Clues {
  /** The source line, as the log repeats it. */
  echo?: string;
  /** The width of the `^~~~` under it. */
  width?: number;
  /** The token that is probably there. */
  token?: string;
  isInclude?: boolean;
}

const COMPARED_LENGTH = 512;

/** Where a line that is an `#include` names its file. */
function includedIn(line: string) {
  const [directive] = directivesIn(line.slice(0, COMPARED_LENGTH));
  return directive?.name.startsWith("include") ? directive.operands[0] : undefined;
}

/** Whether a line is more than blanks, comments or a `#line`. */
function holdsCode(line: string): boolean {
  const [first, second] = tokenize(line.slice(0, COMPARED_LENGTH));
  return first !== undefined && !(first.inDirective && /^(line$|\d)/.test(second?.text ?? ""));
}

/** An echo has its tabs expanded and its unprintable characters spelled out. */
const printable = (text: string) =>
  text
    .slice(0, COMPARED_LENGTH)
    .replace(/<U\+\w{4,6}>|[^!-~]/g, "")
    .slice(0, COMPARED_LENGTH / 4);

/** Turns places in a driver's terms into places in the user's files. */
export class Locator {
  readonly texts: Texts;
  readonly #names: FileNames;
  #directives?: LineDirectives;

  constructor(
    private readonly sources: Sources,
    private readonly followsLineDirectives: boolean,
  ) {
    this.texts = textsOf(sources);
    this.#names = new FileNames(sources);
  }

  /** Gives nothing for a place outside the user's files. */
  locate(logged: LoggedPlace, clues: Clues = {}): Place | undefined {
    if (logged.line === 0) return undefined;
    const file = this.#fileOf(logged, clues);
    const candidates = this.#candidates(logged, file);
    const scores = candidates.map((candidate) => this.#score(candidate, logged.column, clues));
    const best = candidates[scores.indexOf(Math.max(...scores))];
    if (best) return this.#withColumns(best, logged.column, clues);
    return file === undefined ? undefined : { file };
  }

  /** Names a place outside the user's files, without the folders and temporary names that mean nothing to them. */
  describeOutside({ name, line }: LoggedPlace): string | undefined {
    if (line === 0) return undefined;
    if (this.#names.find(name) === DRIVER_SOURCE) return "the defines";
    // Clang turns `-D` into lines of a file with one of these names.
    if (name === "<command line>" || name === "<built-in>") return "the build options or the driver's own defines";
    return `${baseName(name.replaceAll("\\", "/"))}:${line}`;
  }

  #fileOf({ name, line }: LoggedPlace, { echo }: Clues): string | undefined {
    const { main, wrapped } = this.sources;
    const found = this.#names.find(name);
    if (typeof found === "string") return found;
    if (wrapped) return undefined;
    if (found === DRIVER_SOURCE) return main;
    // A driver that is not known here gives its name for the main file away by repeating that file's line.
    const repeatsMain = echo && printable(echo) === printable(this.texts.get(main)?.line(line) ?? "");
    return repeatsMain && !/\.h$|^<(built-in|command line)>$/.test(name) ? main : undefined;
  }

  #candidates({ name, line }: LoggedPlace, file: string | undefined): PhysicalLine[] {
    if (!this.followsLineDirectives) return file === undefined ? [] : [{ file, line }];
    this.#directives ??= new LineDirectives(this.texts);
    return this.#directives.candidates(name, file, line);
  }

  #score({ file, line }: PhysicalLine, byteColumn: number, { echo, token, isInclude }: Clues): number {
    const text = this.texts.get(file);
    if (!text) return 0;
    const source = text.line(line);
    const column = text.column(line, Math.max(byteColumn, 1));
    const found = tokenAt(source, column);
    const insideWord = column > 1 && /^\w\w$/.test(source.slice(column - 2, column));
    const weightiestFirst = [
      echo !== undefined && printable(echo) === printable(source),
      isInclude ? includedIn(source) !== undefined : found === token,
      holdsCode(source),
      found.trim() !== "" && !insideWord,
    ];
    return weightiestFirst.reduce((score, holds) => score * 2 + Number(holds), 0);
  }

  #withColumns({ file, line }: PhysicalLine, byteColumn: number, { width = 0, isInclude }: Clues): Place {
    const text = this.texts.get(file);
    if (!text) return byteColumn > 0 ? { file, line, column: byteColumn } : { file, line };
    // An error at the end of the file can be on the line after the newline that the driver was given.
    if (line === text.lines.length + 1) return { file, line: line - 1, column: text.line(line - 1).length + 1 };
    if (line > text.lines.length) return { file };
    const source = text.line(line);
    const include = isInclude ? includedIn(source) : undefined;
    if (byteColumn === 0 && !include) return { file, line };
    const column = include ? include.start + 1 : text.column(line, byteColumn);
    // Tildes count the cells of a terminal, which are characters only in plain ASCII.
    const underlined = source.slice(column - 1, column - 1 + width);
    const length = Math.max(tokenAt(source, column).length, /[^ -~]/.test(underlined) ? 0 : underlined.length);
    return length > 0 ? { file, line, column, endColumn: column + length } : { file, line, column };
  }
}
