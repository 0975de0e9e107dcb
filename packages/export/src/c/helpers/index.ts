import { tokenize } from "@clplay/source/lexer";
import { basics } from "./basics.ts";
import { building } from "./building.ts";
import { comparing } from "./comparing.ts";
import { devices } from "./devices.ts";
import { generating } from "./generating.ts";
import { judging } from "./judging.ts";
import { running } from "./running.ts";
import { timing } from "./timing.ts";

/** Pieces of C, by the text that shows a use of them. Each comes after all that it uses. */
const HELPERS = Object.entries({
  ...basics,
  ...devices,
  ...building,
  ...timing,
  ...running,
  ...generating,
  ...comparing,
  ...judging,
});

/** Calls and struct types. The user's text lies in strings and comments, where it is no use of anything. */
function usesIn(code: string): string[] {
  const uses: string[] = [];
  let previous = "";
  for (const { text } of tokenize(code)) {
    if (previous === "struct") uses.push(`struct ${text}`);
    else if (text === "(") uses.push(`${previous}(`);
    previous = text;
  }
  return uses;
}

/** The helpers that some code needs, and no others: compilers warn of unused ones. */
export function helpersFor(lines: string[]): Map<string, string> {
  const used = new Set(lines.flatMap(usesIn));
  for (const [name, code] of HELPERS.toReversed()) if (used.has(name)) for (const use of usesIn(code)) used.add(use);
  return new Map(HELPERS.filter(([name]) => used.has(name)));
}
