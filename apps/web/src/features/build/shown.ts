import type { Diagnostic } from "@clplay/protocol";
import { create } from "zustand";
import { useRuns } from "../run/store.ts";
import { useRevision } from "./input.ts";
import { useBuild } from "./store.ts";

/** What the markers and the list show: the compiler's diagnostics, and the places that a run of the same text found. */
export const useShownProblems = create<{ diagnostics: Diagnostic[]; isProvisional: boolean }>(() => ({
  diagnostics: [],
  isProvisional: false,
}));

export function startShowingProblems(): void {
  let last: unknown[] = [];
  const update = () => {
    const { problems } = useBuild.getState();
    const { findings } = useRuns.getState();
    const found = findings?.revision === useRevision.getState() ? findings.diagnostics : undefined;
    if (problems === last[0] && found === last[1]) return;
    last = [problems, found];
    useShownProblems.setState({
      diagnostics: [...problems.diagnostics, ...(found ?? [])],
      isProvisional: problems.isProvisional,
    });
  };
  for (const store of [useBuild, useRuns, useRevision]) store.subscribe(update);
}
