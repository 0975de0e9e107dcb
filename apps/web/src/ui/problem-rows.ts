import type { Diagnostic } from "@clplay/protocol";

/** What a list shows of each: a hint that several faults share once, and of the `brief` ones, which stand in full elsewhere, no hint or note. */
export function problemRows(diagnostics: Diagnostic[], brief: Diagnostic[] = []) {
  const briefOnes = new Set(brief);
  const told = new Set<string | undefined>();
  return diagnostics.flatMap((diagnostic) => {
    const isBrief = briefOnes.has(diagnostic);
    if (isBrief && diagnostic.severity === "note") return [];
    const isRepeated = diagnostic.workItem && told.has(diagnostic.hint);
    told.add(diagnostic.hint);
    return { diagnostic, isBrief, hint: isBrief || isRepeated ? undefined : diagnostic.hint };
  });
}
