import { tokenize } from "../../lexer/index.ts";
import type { Texts } from "../places/sources.ts";
import type { Hint } from "./problem.ts";

/** Characters that Unicode's own folding does not tie to the ASCII that they look like. */
const LOOK_ALIKES: [odd: string, plain: string][] = [
  ["\u201c\u201d\u201e\u2033", '""""'],
  ["\u2018\u2019\u2032\u00b4", "''''"],
  ["\u2010\u2011\u2012\u2013\u2014\u2212", "------"],
  ["\u00d7\u2217\u2044\u2215\u01c3\u2223\u02c6\u02dc\u3002\u3001", "**//!|^~.,"],
  // Cyrillic, then Greek.
  ["\u0430\u0441\u0435\u0456\u0458\u043e\u0440\u0455\u0445\u0443", "aceijopsxy"],
  ["\u0410\u0412\u0421\u0415\u041d\u0406\u041a\u041c\u041e\u0420\u0422\u0425", "ABCEHIKMOPTX"],
  ["\u03bf\u03bd\u0391\u0392\u0395\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a7", "ovABEHIKMNOPTX"],
];
const PLAIN = new Map(LOOK_ALIKES.flatMap(([odd, plain]) => [...odd].map((one, index) => [one, plain.charAt(index)])));

const LONGEST_NAME = 256;
const NOT_PLAIN = /[^\t -~]/gu;
const NOT_ASCII = /[\x80-\uffff]/;
const INVISIBLE = /[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/u;

/** The ASCII that a character passes for, which is empty for an invisible one. */
function passesFor(character: string): string | undefined {
  if (INVISIBLE.test(character)) return "";
  const folded = PLAIN.get(character) ?? character.normalize("NFKC");
  return /^[!-~]+$/.test(folded) ? folded : undefined;
}

function describe(character: string): string {
  const point = `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  const plain = passesFor(character);
  if (plain) return `${character} (${point}), which only looks like ${plain}`;
  return /\p{Zs}/u.test(character) ? `an unusual space (${point})` : `an invisible character (${point})`;
}

/** A name in another script is no mistake, so every odd character of the text must pass for something else. */
function impostorIn(text: string): string | undefined {
  const odd = text.match(NOT_PLAIN) ?? [];
  return odd.every((character) => passesFor(character) !== undefined) ? odd[0] : undefined;
}

/** PoCL 3.1 says only "expected expression", so the source is searched as well as the message. */
export const oddCharacter: Hint = ({ message, unknownName, after }) => {
  const point = /<U\+([\dA-F]{4,5})>/.exec(message)?.[1];
  const word = /^ *([\w.]|[^\t -~])*/u.exec(after)?.[0] ?? "";
  const character = impostorIn(point ? String.fromCodePoint(Number.parseInt(point, 16)) : unknownName || word);
  if (character === undefined) return undefined;
  if (character === "\0") return "There is a null character (U+0000) here. If the file is UTF-16, save it as UTF-8.";
  return `The text here holds ${describe(character)}. Delete the text and type it again.`;
};

function disguisedNames(texts: Texts): Map<string, string> {
  const found = new Map<string, string>();
  for (const [file, text] of texts) {
    if (!NOT_ASCII.test(text.text)) continue;
    for (const { kind, text: word, start } of tokenize(text.text)) {
      const character = kind === "name" && NOT_ASCII.test(word) ? impostorIn(word.slice(0, LONGEST_NAME)) : undefined;
      if (character === undefined) continue;
      const name = word.slice(0, LONGEST_NAME).replace(NOT_PLAIN, (odd) => passesFor(odd) ?? odd);
      if (found.has(name)) continue;
      found.set(name, `The ${name} at ${file}:${text.placeOf(start).line} holds ${describe(character)}.`);
    }
  }
  return found;
}

/** An odd character in a declaration can be legal, and then the error is at a use that is spelled well. */
export function oddDeclaration(texts: Texts): Hint {
  let names: Map<string, string> | undefined;
  return ({ unknownName }) => {
    if (!unknownName) return undefined;
    names ??= disguisedNames(texts);
    return names.get(unknownName);
  };
}
