import type { Place } from "./locator.ts";
import type { Texts } from "./sources.ts";

/** Finds each symbol's first use inside braces, where it is no prototype, or else its first mention. */
export function findUses(symbols: ReadonlySet<string>, texts: Texts): Map<string, Place> {
  const uses = new Map<string, Place>();
  const mentions = new Map<string, Place>();
  if (symbols.size === 0) return uses;
  for (const [file, text] of texts) {
    let depth = 0;
    for (const [index, code] of text.code.entries()) {
      for (const { 0: token, index: offset } of code.matchAll(/\w+|[{}]/g)) {
        if (token === "{") depth++;
        if (token === "}") depth--;
        const found = depth > 0 ? uses : mentions;
        if (!symbols.has(token) || found.has(token)) continue;
        found.set(token, { file, line: index + 1, column: offset + 1, endColumn: offset + 1 + token.length });
      }
    }
  }
  return new Map([...mentions, ...uses]);
}
