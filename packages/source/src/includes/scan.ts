import { type Directive, directivesIn, fileOperandsOf, type Token, withLinesJoined } from "../lexer/index.ts";

export type Include = { form: "quoted" | "angled"; name: string } | { form: "computed"; name: string };

// `^` would also match after U+2028, which is a blank here, and a run of those would take quadratic time.
const LINE_START = String.raw`(?<![^\r\n])`;
/** clang also passes over NUL and two Unicode spaces that `\s` lacks. */
const BLANKS = String.raw`[ \t\f\v\0\u0085\u00A0\u1680\u180E\u2000-\u200A\u2028\u2029\u202F\u205F\u3000\uFEFF]*`;
const HASH = String.raw`(?:#|%:|\?\?=)${BLANKS}`;
const KEYWORD = String.raw`(?:include(?:_next)?|import|embed)\b`;
const FILE_NAME = String.raw`"[^"\n]*"|<[^>\n]*>`;
const OPERAND = String.raw`${BLANKS}(${FILE_NAME}|[^\n]*)`;

const POSSIBLE_DIRECTIVE = new RegExp(
  String.raw`(?:${LINE_START}${BLANKS}${HASH}|\*/${BLANKS}(?:${HASH})?)${KEYWORD}${OPERAND}`,
  "g",
);

export function includeOf(spelling: string): Include {
  const [, quoted, angled] = /^(?:"(.*)"|<(.*)>)$/s.exec(spelling) ?? [];
  const name = (quoted ?? angled)?.replaceAll("\\", "/");
  return name === undefined
    ? { form: "computed", name: spelling.trim() }
    : { form: quoted === undefined ? "angled" : "quoted", name };
}

type Spelling = Pick<Token, "text" | "start" | "end">;

/** The value of a `#define`, if it starts as a file's name does. */
function fileMacroOf({ name, operands }: Directive): Spelling[] {
  const value = operands[1];
  if (name !== "define" || !value) return [];
  if (value.kind === "string") return [value];
  const parts = value.text === "<" ? operands.slice(1, operands.findIndex(({ text }) => text === ">") + 1) : [];
  const last = parts.at(-1);
  return last ? [{ text: parts.map(({ text }) => text).join(""), start: value.start, end: last.end }] : [];
}

export function includesOf(directive: Directive): Include[] {
  const { operands } = directive;
  const files = fileOperandsOf(directive);
  // A macro can take arguments, so all that follows belongs to its spelling.
  const whole = () =>
    operands.map(({ text }, at) => (operands[at - 1]?.end === operands[at]?.start ? text : ` ${text}`));
  return files.map((file) => includeOf(file === operands[0] && file.kind === "name" ? whole().join("") : file.text));
}

/** Every file that a text may include, whichever way its conditions go. */
export function scanIncludes(text: string): Include[] {
  if (!/include|import|embed|dependency|\\\s*[\r\n]|\?\?\//.test(text)) return [];
  return collect(text, includesOf);
}

function collect<Found>(text: string, foundIn: (directive: Directive) => Found[]): Found[] {
  const all: Found[] = [];
  for (const directive of directivesIn(text)) for (const found of foundIn(directive)) all.push(found);
  return all;
}

/**
 * For a stranger's text: also what seems to lie in a block comment. C++ for OpenCL, which has raw strings and no
 * trigraphs, can disagree with the lexer about where one starts.
 */
export const scanPossibleIncludes = (text: string) => [
  ...scanIncludes(text),
  ...Array.from(withLinesJoined(text).matchAll(POSSIBLE_DIRECTIVE), ([, spelling = ""]) => includeOf(spelling)),
];

/** The macros' values that could stand after `#include`. */
export const scanFileMacros = (text: string) => collect(text, fileMacroOf).map(({ text }) => includeOf(text));

/** Where directives spell out the name of a file, or what a macro may turn into one. */
export const scanFileNames = (text: string): Spelling[] =>
  collect(text, (directive) => [
    ...directive.operands.filter(({ kind }) => kind === "string" || kind === "header"),
    ...fileMacroOf(directive).filter(({ text }) => text.startsWith("<")),
  ]);
