import { tokenize } from "../../lexer/index.ts";
import type { Place } from "./locator.ts";
import type { Texts } from "./sources.ts";

/** Finds each symbol's first use inside braces, where it is no prototype, or else its first mention. */
export function findUses(symbols: ReadonlySet<string>, texts: Texts): Map<string, Place> {
  const uses = new Map<string, Place>();
  const mentions = new Map<string, Place>();
  if (symbols.size === 0) return uses;
  for (const [file, text] of texts) {
    let depth = 0;
    for (const { text: word, start } of tokenize(text.text)) {
      if (word === "{") depth++;
      if (word === "}") depth--;
      const found = depth > 0 ? uses : mentions;
      if (!symbols.has(word) || found.has(word)) continue;
      const { line, column } = text.placeOf(start);
      found.set(word, { file, line, column, endColumn: column + word.length });
      if (uses.size === symbols.size) return uses;
    }
  }
  return new Map([...mentions, ...uses]);
}
