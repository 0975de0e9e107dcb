import type { RunResult, TestCase } from "@clplay/protocol";
import { firstError } from "@clplay/protocol";
import { isAsked } from "../verdict/index.ts";

/** A test has no verdict between these two. */
export interface CaseVerdict {
  verdict: "passed" | "failed";
  reason?: string;
}

type Fault = TestCase["fails"];

/** Every run makes the other checks. */
export const needsCheck = (fails: Fault) =>
  fails !== undefined && fails !== "expect" && isAsked({ name: fails, outcome: "failed" });

/** An expectation also fails where it cannot be checked, which is not the fault that was planted. */
const shows = ({ checks, buffers }: RunResult, fault: Fault) =>
  fault === "expect"
    ? Object.values(buffers).some(({ check }) => check?.ok === false && !check.inconclusive)
    : checks.some(({ name, outcome }) => name === fault && outcome === "failed");

export function judgeCase(result: RunResult, fails?: Fault): CaseVerdict {
  const cause = firstError(result.diagnostics) ?? result.checks.find(({ outcome }) => outcome === "failed")?.reason;
  if (fails && shows(result, fails))
    return { verdict: "passed", reason: `It fails the check "${fails}", as it should.` };
  if (fails) {
    const instead = cause ?? result.checks.find(({ name, outcome }) => name === fails && outcome === "skipped")?.reason;
    return { verdict: "failed", reason: `It should fail the check "${fails}", and does not. ${instead ?? ""}`.trim() };
  }
  if (result.verdict === "passed") return { verdict: "passed" };
  if (result.verdict === "failed") return { verdict: "failed", reason: cause };
  if (!result.checks.some(isAsked))
    return {
      verdict: "failed",
      reason: "It checks nothing. Give a buffer an expect, or keep its outputs with --record.",
    };
  const skipped = result.checks.flatMap(({ outcome, reason }) => (outcome === "skipped" && reason) || []);
  return { verdict: "failed", reason: ["Not all that it asks for was checked.", ...new Set(skipped)].join(" ") };
}
