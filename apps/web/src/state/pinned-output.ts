import { agreementOf } from "@clplay/experiment/verdict";
import { isErrorOf, type RunResult, type Tolerance } from "@clplay/protocol";
import type { Queries } from "./queries.ts";

/** How a run's output differs from the pinned run's. */
export async function describeOutput(queries: Queries, run: RunResult, pinned: RunResult, signal: AbortSignal) {
  async function agreement(tolerance?: Tolerance) {
    const ids = { runId: run.runId ?? "", against: pinned.runId ?? "" };
    const { buffers } = await queries.differences({ ...ids, tolerance }, signal);
    const named = Object.entries(buffers).map(([name, one]) => [name, { ...one, against: "the pinned run" }]);
    return agreementOf(run.buffers, Object.fromEntries(named));
  }
  try {
    const exact = await agreement({});
    if (exact.outcome !== "failed") return exact.outcome === "passed" ? "The output is the same." : exact.reason;
    const { outcome, reason } = await agreement();
    return outcome === "failed" ? `The output changed. ${reason}` : "The output differs only by rounding.";
  } catch (error) {
    if (!isErrorOf(error, "notFound")) throw error;
    return "The output is not compared, since the agent no longer has the buffers of both runs.";
  }
}
