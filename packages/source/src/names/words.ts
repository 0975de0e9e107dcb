import { directivesIn, nestingOf, tokenize } from "../lexer/index.ts";

/** One declaration, function or directive at the top of a file. */
export interface Item {
  start: number;
  end: number;
  isFunction: boolean;
}

/** A place where a name is written. */
export interface Word {
  start: number;
  end: number;
  line: number;
  column: number;
  item: Item;
  inBraces: boolean;
  /** In no braces, brackets or directive, as the name of a function or a type is where it is declared. */
  isOuter: boolean;
  /** The name that a `#define` gives. */
  isDefined: boolean;
  /** After `.` or `->`. */
  isMember: boolean;
  /** The `#define` whose parameters or body it lies in. */
  macro?: { name: string; start: number; isParameter: boolean };
}

const TAG = /^(struct|union|enum)$/;
/** What follows these is not the program's names. */
const FOREIGN = /^(pragma (OPENCL|STDC|GCC|clang|once)|line)\b/;

/** Reads the directives. Returns how each changes the open conditions, and the offsets of the name in it. */
function directivesWith(text: string, name: string) {
  const byStart = new Map<number, { nesting: number; isElse: boolean; marks: Map<number, Word["macro"]> }>();
  for (const directive of directivesIn(text)) {
    const { operands, start } = directive;
    const [first, second] = operands;
    const isDefine = directive.name === "define";
    const hasParameters = isDefine && second?.text === "(" && second.start === first?.end;
    const parameters = operands.slice(2, hasParameters ? operands.findIndex(({ text }) => text === ")") : 0);
    const macro = { name: first?.text ?? "", start, isParameter: parameters.some(({ text }) => text === name) };
    const isPragma = directive.name === "pragma";
    const isForeign = FOREIGN.test(`${directive.name} ${first?.text}`);
    const named = operands.filter((token) => token.text === name && !isForeign && !(isPragma && token === first));
    const marks = new Map(named.map((token) => [token.start, isDefine && token !== first ? macro : undefined]));
    byStart.set(start, { nesting: nestingOf(directive), isElse: directive.name.startsWith("el"), marks });
  }
  return byStart;
}

/** Every token that spells a name, whichever way the conditions go. Lines end in LF. */
export function wordsIn(text: string, name: string): Word[] {
  if (!text.includes(name) && !text.includes("\\\n")) return [];
  const directives = directivesWith(text, name);
  const words: Word[] = [];
  /** Each branch of a condition starts as deep as the first did. */
  const conditions: number[] = [];
  let brackets = 0;
  let item: Item | undefined;
  let marks = new Map<number, Word["macro"]>();
  let [depth, line, lineStart, previous, hasValue, isTagged] = [0, 1, 0, "", false, false];
  for (const { text: word, start, end, inDirective } of tokenize(text)) {
    const directive = directives.get(start);
    if (directive) {
      marks = directive.marks;
      if (directive.nesting > 0) conditions.push(depth);
      if (directive.nesting < 0) conditions.pop();
      if (directive.isElse) depth = conditions.at(-1) ?? depth;
    }
    if (!inDirective && !item)
      [item, hasValue, isTagged] = [{ start, end: text.length, isFunction: false }, false, false];
    if (word === name && (!inDirective || marks.has(start))) {
      for (let at = text.indexOf("\n", lineStart); at >= 0 && at < start; at = text.indexOf("\n", lineStart))
        [line, lineStart] = [line + 1, at + 1];
      const place = { start, end, line, column: start - lineStart + 1 };
      const isMember = previous === "." || previous === "->";
      const own = item ?? { start, end, isFunction: false };
      words.push({
        ...place,
        item: own,
        inBraces: depth > 0,
        isOuter: !inDirective && depth === 0 && brackets === 0,
        isDefined: inDirective && previous === "define" && !marks.get(start),
        isMember,
        macro: marks.get(start),
      });
    }
    if (item && !inDirective) {
      if (depth === 0) {
        hasValue ||= word === "=";
        // A tag's attribute also ends in a bracket.
        if (word === "__attribute__" && TAG.test(previous)) isTagged = true;
        if (word === "{") item.isFunction ||= previous === ")" && !hasValue && !isTagged;
      }
      if (word === "(" || word === ")") brackets = Math.max(brackets + (word === "(" ? 1 : -1), 0);
      if (word === "{") depth++;
      if (word === "}" && depth > 0) depth--;
      if (depth === 0 && word === (item.isFunction ? "}" : ";")) {
        item.end = end;
        [item, brackets] = [undefined, 0];
      }
    }
    previous = word;
  }
  return words;
}
