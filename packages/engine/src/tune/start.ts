import { AGREEMENT } from "@clplay/experiment/data";
import { faultsOf } from "@clplay/experiment/verdict";
import type { Execution, StoredExpectation } from "@clplay/jobs/run";
import { badInput, ClplayError } from "@clplay/protocol";
import { AS_IT_STANDS, failureOf, type Subject, type TrialRunner } from "./trial-runner.ts";

/** Where no buffer has an `expect`, each that is written must come out as it did at the start. */
function outputsOf(start: Execution): Record<string, StoredExpectation> {
  const written = start.buffers.filter(({ result }) => result.writable);
  return Object.fromEntries(
    written.map(({ name, path, result: { layout, count, changed } }) => [
      name,
      { path, bytes: layout.size * count, label: "the starting configuration", allowance: AGREEMENT, changed },
    ]),
  );
}

/**
 * Runs the document as it stands, which gives what the others must match and, unless the user has said, how long they
 * may take. Says whether it was right.
 */
export async function runStart(
  runner: TrialRunner,
  subject: Subject,
  folder: string,
  hasTimeout: boolean,
): Promise<boolean> {
  const hasExpect = Object.values(subject.setup.buffers).some(({ expect }) => expect);
  try {
    const startedAt = performance.now();
    const start = await runner.execute(AS_IT_STANDS, folder, !hasExpect);
    const seconds = (performance.now() - startedAt) / 1000;
    if (!hasTimeout) subject.runSeconds = Math.min(subject.runSeconds, Math.ceil(10 + 10 * seconds));
    subject.against = hasExpect ? start.expectations : outputsOf(start);
    const [fault] = faultsOf(start);
    if (fault) throw badInput(fault.message);
    return true;
  } catch (error) {
    const { message } = failureOf(error);
    if (hasExpect) return false;
    throw new ClplayError(
      "failed",
      `With no expect, the starting configuration is the one to match, and it failed: ${message}`,
    );
  }
}
