import { badInput } from "@clplay/protocol/errors";

/** Splits as a shell does, except that a backslash escapes only a quote or a space, so Windows paths stay whole. */
export function splitOptions(text: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let quote: string | undefined;
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    const escapable = quote === undefined ? /["' ]/ : /"/;
    if (character === "\\" && quote !== "'" && escapable.test(text.charAt(at + 1)))
      word = (word ?? "") + text.charAt(++at);
    else if (character === quote) quote = undefined;
    else if (quote === undefined && /["']/.test(character)) [quote, word] = [character, word ?? ""];
    else if (quote !== undefined || !/\s/.test(character)) word = (word ?? "") + character;
    else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  if (quote !== undefined) throw badInput(`The build options have a ${quote} that is never closed.`);
  return word === undefined ? words : [...words, word];
}

/** Quotes a word so that `splitOptions`, and a POSIX shell, give it back. */
export const quoteWord = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
