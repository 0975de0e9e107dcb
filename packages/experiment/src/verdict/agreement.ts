import type { Diagnostic, ResultOf, RunResult } from "@clplay/protocol";
import { describeMismatch } from "../data/index.ts";

/** Of a run on several devices, the first whose kernels finished is the one that the later ones are held against. */
export const referenceAmong = (earlier: RunResult[]) => earlier.find(({ runId }) => runId !== undefined);

/** Where the document has an `expect`, that decides by the tolerance that its author chose, and the rest are warnings. */
export function disagreementsOf(buffers: RunResult["buffers"], agreement: ResultOf<"compare">): Diagnostic[] {
  const severity = Object.values(buffers).some(({ check }) => check) ? "warning" : "error";
  return Object.entries(buffers).flatMap(([name, { layout, check }]) => {
    const comparison = agreement.buffers[name];
    return comparison?.ok === false && !check ? { severity, message: describeMismatch(name, layout, comparison) } : [];
  });
}
