import type { SourceText } from "./source-text.ts";
import type { Texts } from "./sources.ts";

export type PhysicalLine = { file: string; line: number };

const MAY_HAVE_DIRECTIVE = /#[ \t]*(line\b|\d)/;
const DIRECTIVE = /^\s*#\s*(?:(if|ifdef|ifndef|endif)\b|(?:line\s+|(?=\d))(\w+))/;
const FILE_NAME = /^\s*"((?:\\.|[^"\\]){0,4096})"/;
const MAX_CANDIDATES = 32;

/** PoCL prints a directive's name with its escapes resolved, and Intel prints it as written. */
const namedKey = (name: string, line: number) => `${line} named ${name.replace(/\\+/g, "/")}`;
const ownKey = (file: string, line: number) => `${line} in ${file}`;

/** Leads from the lines that `#line` and `# 12 "x"` make a compiler print back to the physical ones. */
export class LineDirectives {
  readonly #physical = new Map<string, PhysicalLine[]>();
  readonly #renumbered = new Set<string>();

  constructor(texts: Texts) {
    for (const [file, text] of texts) {
      if (!MAY_HAVE_DIRECTIVE.test(text.text)) continue;
      // Which branches of an `#if` the compiler took is unknown, so the file is read both ways.
      this.#read(file, text, true);
      this.#read(file, text, false);
    }
  }

  /** Every line that a log could mean. `file` is the user's file of that name, if there is one. */
  candidates(name: string, file: string | undefined, line: number): PhysicalLine[] {
    const named = this.#physical.get(namedKey(name, line)) ?? [];
    if (file === undefined) return named;
    return [
      ...named,
      ...(this.#renumbered.has(file) ? (this.#physical.get(ownKey(file, line)) ?? []) : [{ file, line }]),
    ];
  }

  #read(file: string, text: SourceText, withConditional: boolean): void {
    this.#renumbered.add(file);
    let name: string | undefined;
    let presumed = 1;
    let depth = 0;
    for (const [index, code] of text.code.entries()) {
      const line = index + 1;
      this.#add(name === undefined ? ownKey(file, presumed) : namedKey(name, presumed), { file, line });
      presumed++;
      const [directive = "", condition, number] = DIRECTIVE.exec(code) ?? [];
      if (condition) depth += condition === "endif" ? -1 : 1;
      if (number === undefined || (depth > 0 && !withConditional)) continue;
      // A macro in place of the number gives NaN, so that no line is guessed for what follows.
      presumed = Number(number);
      name = FILE_NAME.exec(text.line(line).slice(directive.length))?.[1] ?? name;
    }
  }

  #add(key: string, place: PhysicalLine): void {
    const places = this.#physical.get(key) ?? [];
    const known = places.some(({ file, line }) => file === place.file && line === place.line);
    if (!known && places.length < MAX_CANDIDATES) this.#physical.set(key, [...places, place]);
  }
}
