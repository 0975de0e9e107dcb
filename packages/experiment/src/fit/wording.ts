import type { Diagnostic } from "@clplay/protocol";

const MOST_NAMED = 12;

/** For a fault that may come from what clplay has proposed. */
export function doubtOf(guesses: string[], lead: string): Diagnostic[] {
  const names = [...new Set(guesses)];
  const list = [...names.slice(0, MOST_NAMED), ...(names.length > MOST_NAMED ? ["…"] : [])].join(", ");
  const message = `${lead} The fault may lie in what clplay guessed, and not in the kernel. Look at: ${list}.`;
  return names.length > 0 ? [{ severity: "note", message }] : [];
}

export function skippedMost(reached: number, statements: number, isSample: boolean): Diagnostic[] {
  if (2 * reached >= statements) return [];
  const who = isSample ? "The watched work-items" : "Its work-items";
  const message = `The run skipped most of its kernel. ${who} reached ${reached} of ${statements} statements, those of helpers included.`;
  return [{ severity: "note", message }];
}
