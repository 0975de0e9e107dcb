import { withLinesJoined, withoutComments } from "../text/comments.ts";

export type Include = { form: "quoted" | "angled"; name: string } | { form: "computed"; name: string };

// `^` would also match after U+2028, which is a blank here, and a run of those would take quadratic time.
const LINE_START = String.raw`(?<![^\n])`;
/** clang also passes over NUL and two Unicode spaces that `\s` lacks. */
const BLANKS = String.raw`[ \t\f\v\0\u0085\u00A0\u1680\u180E\u2000-\u200A\u2028\u2029\u202F\u205F\u3000\uFEFF]*`;
const HASH = String.raw`(?:#|%:|\?\?=)${BLANKS}`;
const KEYWORD = String.raw`(?:include(?:_next)?|import|embed)\b`;
const HAS_INCLUDE = String.raw`\b__has_include(?:_next)?${BLANKS}\(`;
const FILE_NAME = String.raw`"[^"\n]*"|<[^>\n]*>`;
const OPERAND = String.raw`${BLANKS}(${FILE_NAME}|[^\n]*)`;

const DIRECTIVE = new RegExp(`(?:${LINE_START}${BLANKS}${HASH}${KEYWORD}|${HAS_INCLUDE})${OPERAND}`, "g");
const POSSIBLE_DIRECTIVE = new RegExp(
  String.raw`(?:${LINE_START}${BLANKS}${HASH}|\*/${BLANKS}(?:${HASH})?)${KEYWORD}${OPERAND}`,
  "g",
);
const FILE_MACRO = new RegExp(String.raw`${LINE_START}${BLANKS}${HASH}define[ \t]+\w+[ \t]+(${FILE_NAME})`, "g");

export function includeOf(spelling: string): Include {
  const [, quoted, angled] = /^(?:"(.*)"|<(.*)>)$/s.exec(spelling) ?? [];
  const name = (quoted ?? angled)?.replaceAll("\\", "/");
  return name === undefined
    ? { form: "computed", name: spelling.trim() }
    : { form: quoted === undefined ? "angled" : "quoted", name };
}

const scan = (text: string, pattern: RegExp) =>
  Array.from(text.matchAll(pattern), ([, spelling = ""]) => includeOf(spelling));

/** Every file that a text may include, whichever way its conditions go. */
export function scanIncludes(text: string): Include[] {
  if (!/include|import|embed|\\\s*[\r\n]|\?\?\//.test(text)) return [];
  return scan(withoutComments(text), DIRECTIVE);
}

/**
 * For a stranger's text: also what seems to lie in a block comment. Raw strings and trigraphs can make a compiler
 * disagree with `withoutComments` about where one starts.
 */
export const scanPossibleIncludes = (text: string) => [
  ...scanIncludes(text),
  ...scan(withLinesJoined(text), POSSIBLE_DIRECTIVE),
];

/** The macros' values that could stand after `#include`. */
export const scanFileMacros = (text: string) => scan(withoutComments(text), FILE_MACRO);
