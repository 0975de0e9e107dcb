import { continuesName, isLineEnd } from "./characters.ts";

// Each function takes the offset at which a token starts, and gives the one at which it ends.

const BACKSLASH = 92;
const LINE_END = /[\r\n]/g;
/** One that names a character of ASCII is no part of a name. */
const UNIVERSAL_CHARACTER = /\\(?:u|U0000)(?!00[0-9])[\da-fA-F]{4}|\\U(?!0000)[\da-fA-F]{8}/y;
const NAME_START = /\p{ID_Start}/uy;
const PUNCTUATOR = /%:%:|\.\.\.|<<=?|>>=?|->|\+\+|--|&&|\|\||\^\^|##|<[:%]|[:%]>|%:|[-+*/%&|^<>=!]=?|[.:#]/y;

/** Gives `at` itself where the pattern does not match. */
function endOfMatch(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

export function endOfLine(text: string, at: number): number {
  LINE_END.lastIndex = at;
  return LINE_END.test(text) ? LINE_END.lastIndex - 1 : text.length;
}

export function endOfBlockComment(text: string, at: number): number {
  const close = text.indexOf("*/", at + 2);
  return close < 0 ? text.length : close + 2;
}

/** The offset of the closing character, or else of the line's end. */
export function findCloser(text: string, opener: number, closer: number): number {
  for (let at = opener + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === closer || isLineEnd(code)) return at;
    if (code === BACKSLASH && !isLineEnd(text.charCodeAt(at + 1))) at++;
  }
  return text.length;
}

/** A quote that is never closed ends with its line. */
export function endOfQuote(text: string, at: number): number {
  const end = findCloser(text, at, text.charCodeAt(at));
  return text.charCodeAt(end) === text.charCodeAt(at) ? end + 1 : end;
}

export const startsUnicodeName = (text: string, at: number) =>
  endOfMatch(text.charCodeAt(at) === BACKSLASH ? UNIVERSAL_CHARACTER : NAME_START, text, at) > at;

export function endOfName(text: string, start: number): number {
  let at = start;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    const next = continuesName(code) ? at + 1 : code === BACKSLASH ? endOfMatch(UNIVERSAL_CHARACTER, text, at) : at;
    if (next === at) break;
    at = next;
  }
  return at;
}

/** The preprocessor's number, which takes in all of `1.2.3` and of `0xe+1`. */
export function endOfNumber(text: string, start: number): number {
  for (let at = endOfName(text, start); ; at = endOfName(text, at + 1)) {
    const next = text[at];
    const isSign = (next === "+" || next === "-") && "eEpP".includes(text.charAt(at - 1));
    if (next !== "." && !isSign) return at;
  }
}

export const endOfPunctuator = (text: string, at: number) => endOfMatch(PUNCTUATOR, text, at);
