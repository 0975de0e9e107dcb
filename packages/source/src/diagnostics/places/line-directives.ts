import { type Directive, directivesIn, nestingOf } from "../../lexer/index.ts";
import type { SourceText } from "./source-text.ts";
import type { Texts } from "./sources.ts";

export type PhysicalLine = { file: string; line: number };

const MAX_NAME_LENGTH = 4096;
const MAX_CANDIDATES = 32;

/** PoCL prints a directive's name with its escapes resolved, and Intel prints it as written. */
const namedKey = (name: string, line: number) => `${line} named ${name.replace(/\\+/g, "/")}`;
const ownKey = (file: string, line: number) => `${line} in ${file}`;

/** The number and the file's name that a `#line` or a line marker gives. */
function renumberingOf({ name, operands }: Directive): { number: number; name?: string } | undefined {
  if (!/^(line$|\d)/.test(name)) return undefined;
  const [number, file] = [...(name === "line" ? [] : [name]), ...operands.map(({ text }) => text)];
  const isNamed = file?.startsWith('"') && file.length <= MAX_NAME_LENGTH;
  // A macro in place of the number gives NaN, so that no line is guessed for what follows.
  return number === undefined ? undefined : { number: Number(number), name: isNamed ? file?.slice(1, -1) : undefined };
}

/** Leads from the lines that `#line` and `# 12 "x"` make a compiler print back to the physical ones. */
export class LineDirectives {
  readonly #physical = new Map<string, PhysicalLine[]>();
  readonly #renumbered = new Set<string>();

  constructor(texts: Texts) {
    for (const [file, text] of texts) {
      const directives: Directive[] = [];
      for (const found of directivesIn(text.text)) if (nestingOf(found) || renumberingOf(found)) directives.push(found);
      if (!directives.some(renumberingOf)) continue;
      const byLastLine = new Map(directives.map((directive) => [text.placeOf(directive.end).line, directive]));
      // Which branches of an `#if` the compiler took is unknown, so the file is read both ways.
      this.#read(file, text, byLastLine, true);
      this.#read(file, text, byLastLine, false);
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

  #read(file: string, text: SourceText, directives: Map<number, Directive>, withConditional: boolean): void {
    this.#renumbered.add(file);
    let name: string | undefined;
    let presumed = 1;
    let depth = 0;
    for (let line = 1; line <= text.lines.length; line++) {
      this.#add(name === undefined ? ownKey(file, presumed) : namedKey(name, presumed), { file, line });
      presumed++;
      const directive = directives.get(line);
      if (!directive) continue;
      depth += nestingOf(directive);
      const renumbering = renumberingOf(directive);
      if (!renumbering || (depth > 0 && !withConditional)) continue;
      presumed = renumbering.number;
      name = renumbering.name ?? name;
    }
  }

  #add(key: string, place: PhysicalLine): void {
    const places = this.#physical.get(key) ?? [];
    const known = places.some(({ file, line }) => file === place.file && line === place.line);
    if (!known && places.length < MAX_CANDIDATES) this.#physical.set(key, [...places, place]);
  }
}
