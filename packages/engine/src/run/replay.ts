import type { Judgement } from "@clplay/experiment/verdict";
import type { Diagnostic, RunResult } from "@clplay/protocol";
import type { Engine } from "../engine.ts";
import type { Launchable } from "./launchable.ts";
import { type ProgramOptions, runProgram } from "./program.ts";

/** A launch whose result depends on the order of its work-items cannot match the application's, however true its capture. */
async function whyDifferent(engine: Engine, build: Launchable, runId: string, options: ProgramOptions) {
  const { signal, timeoutSeconds } = options;
  const again = (await runProgram(engine, build, { signal, timeoutSeconds, repeats: 0, values: 0 })).outcome.runId;
  if (!again) return [];
  const { buffers } = await engine.store.compare({ runId, against: again, tolerance: {} });
  const unsteady = Object.keys(buffers).filter((name) => buffers[name]?.mismatches);
  const diagnostic: Diagnostic =
    unsteady.length > 0
      ? {
          severity: "warning",
          message: `This launch is not repeatable: two runs from the same inputs differ in ${unsteady.join(", ")}.`,
          hint: "Check finds data races. If only the order of atomics differs, give the expect a tolerance.",
        }
      : {
          severity: "note",
          message: "Two runs here agree with each other, and not with the application's.",
          hint: "Unless the document was edited, look for another device or driver, a race, or memory that the kernel reads beside its arguments.",
        };
  return [diagnostic];
}

/** What a run of a captured launch says beside its checks. */
export async function judgeReplay(
  engine: Engine,
  build: Launchable,
  { runId, checks }: RunResult,
  options: ProgramOptions,
): Promise<Judgement> {
  const { capture } = build.project.document;
  if (!capture) return {};
  const notes = (capture.notes ?? []).map(
    (note): Diagnostic => ({ severity: "note", message: `When captured: ${note}` }),
  );
  const failed = checks.filter(({ outcome }) => outcome === "failed");
  // A kernel with another fault is not run twice, and the simulator has but one order.
  const onlyDiffers = failed.length > 0 && failed.every(({ name }) => name === "expect");
  if (!runId || !onlyDiffers || build.target.device.type === "simulator") return { diagnostics: notes };
  return { diagnostics: [...notes, ...(await whyDifferent(engine, build, runId, options))] };
}
