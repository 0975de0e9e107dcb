import { type BufferResult, type Diagnostic, hasErrors, type RunResult } from "@clplay/protocol";
import { describeMismatch } from "../data/index.ts";

/** What a run left in its buffers. `strayWrite` is the index of an element outside one that was written. */
export interface Evidence {
  buffers: { name: string; result: BufferResult; strayWrite?: number }[];
}

export const CHECK_HINT = "Check (clplay run --check) finds the line of a bad access.";

/** After a write outside a buffer, the worker's process cannot be trusted. */
export const hasStrayWrite = (evidence?: Evidence) =>
  evidence?.buffers.some(({ strayWrite }) => strayWrite !== undefined) === true;

/** What is wrong with a run whose kernels have finished. */
export function faultsOf({ buffers }: Evidence): Diagnostic[] {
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

/** Adds what one stage has found to a result. Any error fails it. */
export function withDiagnostics(result: RunResult, stage: "build" | "run", found: Diagnostic[]): RunResult {
  const diagnostics = [...result.diagnostics, ...found.map((diagnostic) => ({ ...diagnostic, stage }))];
  return { ...result, diagnostics, ok: !hasErrors(diagnostics) };
}
