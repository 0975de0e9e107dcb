import { type Check, type Diagnostic, hasErrors, type RunResult, type Verdict } from "@clplay/protocol";

/** What one step of a run has found. */
export interface Judgement {
  checks?: Check[];
  diagnostics?: Diagnostic[];
}

/** Nobody asks for these, and they say nothing of the values. They can fail a run, but not pass it. */
const ROUTINE = ["guards", "bounds"];

export const isAsked = ({ name }: Check) => !ROUTINE.includes(name);

export const VERDICT_LABELS: Record<Verdict, string> = { passed: "Passed", unchecked: "Ran", failed: "Failed" };

/** A run has passed when something that could have failed was checked, and all that was asked for held. */
export function verdictOf({ checks = [], diagnostics = [] }: Judgement): Pick<RunResult, "verdict" | "ok"> {
  if (hasErrors(diagnostics) || checks.some(({ outcome }) => outcome === "failed"))
    return { verdict: "failed", ok: false };
  // Check asks for the bounds too.
  const isCheck = checks.some(({ name }) => name === "races");
  const asked = checks.filter((check) => isAsked(check) || (isCheck && check.name === "bounds"));
  const hasPassed = asked.length > 0 && asked.every(({ outcome }) => outcome === "passed");
  return { verdict: hasPassed ? "passed" : "unchecked", ok: true };
}

export const together = (...parts: (Judgement | undefined)[]): Required<Judgement> => ({
  checks: parts.flatMap((part) => part?.checks ?? []),
  diagnostics: parts.flatMap((part) => part?.diagnostics ?? []),
});

/** Adds what a step has found to a result, whose verdict follows. */
export function withJudgement(result: RunResult, found: Judgement, stage: "build" | "run" = "run"): RunResult {
  const checks = [...result.checks, ...(found.checks ?? [])];
  const diagnostics = [...result.diagnostics, ...(found.diagnostics ?? []).map((one) => ({ ...one, stage }))];
  return { ...result, checks, diagnostics, ...verdictOf({ checks, diagnostics }) };
}
