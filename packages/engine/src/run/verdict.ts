import { describeMismatch } from "@clplay/experiment/data";
import type { Execution } from "@clplay/jobs/run";
import type { Diagnostic } from "@clplay/protocol";

export const CHECK_HINT = "Check (clplay run --check) finds the line of a bad access.";

/** After a write outside a buffer, the worker's process cannot be trusted. */
export const hasStrayWrite = (execution?: Execution) =>
  execution?.buffers.some(({ strayWrite }) => strayWrite !== undefined) === true;

/** What is wrong with a run whose kernels have finished. */
export function faultsOf({ buffers }: Execution): Diagnostic[] {
  const faults: Diagnostic[] = [];
  for (const { name, result, strayWrite } of buffers) {
    if (strayWrite !== undefined) {
      const where = strayWrite < 0 ? "before the start" : "past the end";
      faults.push({
        severity: "error",
        message: `A kernel wrote ${where} of ${name}: at ${name}[${strayWrite}], and it has ${result.count} elements.`,
        hint: CHECK_HINT,
      });
    }
    if (result.check?.ok === false)
      faults.push({ severity: "error", message: describeMismatch(name, result.layout, result.check) });
  }
  return faults;
}
