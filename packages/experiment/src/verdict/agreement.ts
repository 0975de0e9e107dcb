import type { Check, Comparison, RunResult } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { describeComparison, isEvidence } from "./comparisons.ts";
import type { Judgement } from "./verdict.ts";

type Buffers = RunResult["buffers"];

/** Of a run on several devices, the first whose kernels finished is the one that the later ones are held against. */
export const referenceAmong = (earlier: RunResult[]) => earlier.find(({ runId }) => runId !== undefined);

/** A sentence for each comparison that `picks` takes. */
function described(buffers: Buffers, comparisons: Record<string, Comparison>, picks: (one: Comparison) => boolean) {
  return Object.entries(comparisons)
    .filter(([, comparison]) => picks(comparison))
    .map(([name, comparison]) => {
      const buffer = entryOf(buffers, name);
      return buffer
        ? describeComparison(name, buffer, comparison)
        : `${name} is an output of ${comparison.against} alone.`;
    });
}

/** Two runs agree when no output differs, and there is one that could have. An untouched input is no evidence. */
export function agreementOf(buffers: Buffers, comparisons: Record<string, Comparison>): Check {
  const sentences = (picks: (one: Comparison) => boolean) => described(buffers, comparisons, picks).join(" ");
  const [differences, matches] = [sentences(({ ok }) => !ok), sentences(isEvidence)];
  if (differences) return { name: "agreement", outcome: "failed", reason: differences };
  if (matches) return { name: "agreement", outcome: "passed", reason: matches };
  return { name: "agreement", outcome: "skipped", reason: sentences(() => true) || "There is no output to compare." };
}

/** Where the document has an `expect`, that decides by the tolerance that its author chose, and the rest are warnings. */
export function judgeAgreement(buffers: Buffers, comparisons: Record<string, Comparison>): Judgement {
  const decided = Object.entries(buffers).flatMap(([name, { check }]) => (check && !check.inconclusive ? [name] : []));
  const others = Object.fromEntries(Object.entries(comparisons).filter(([name]) => !decided.includes(name)));
  const severity = decided.length > 0 ? "warning" : "error";
  return {
    checks: decided.length > 0 ? [] : [agreementOf(buffers, comparisons)],
    diagnostics: described(buffers, others, ({ ok }) => !ok).map((message) => ({ severity, message })),
  };
}
