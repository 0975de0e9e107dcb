import { withoutComments } from "../source-text/comments.ts";

export type Include = { form: "quoted" | "angled"; name: string } | { form: "computed"; name: string };

const DIRECTIVE =
  /(?:^[^\S\n]*(?:#|%:|\?\?=)[^\S\n]*(?:include(?:_next)?|import|embed)\b|\b__has_include(?:_next)?[^\S\n]*\()[^\S\n]*("[^"\n]*"|<[^>\n]*>|.*)/gm;
const FILE_MACRO = /^[^\S\n]*#[^\S\n]*define[^\S\n]+\w+[^\S\n]+("[^"\n]+"|<[^>\n]+>)/gm;

export function includeOf(spelling: string): Include {
  const [, quoted, angled] = /^(?:"(.*)"|<(.*)>)$/.exec(spelling) ?? [];
  const name = (quoted ?? angled)?.replaceAll("\\", "/");
  return name === undefined
    ? { form: "computed", name: spelling.trim() }
    : { form: quoted === undefined ? "angled" : "quoted", name };
}

/** Every file that a text may include, whichever way its conditions go. */
export function scanIncludes(text: string): Include[] {
  if (!/include|import|embed|\\\s*[\r\n]|\?\?\//.test(text)) return [];
  return [...withoutComments(text).matchAll(DIRECTIVE)].map(([, spelling = ""]) => includeOf(spelling));
}

/** The macros' values that could stand after `#include`. */
export const scanFileMacros = (text: string) =>
  [...withoutComments(text).matchAll(FILE_MACRO)].map(([, spelling = ""]) => includeOf(spelling));
