import type { Execution, RunJob } from "@clplay/jobs/run";
import type { Engine } from "../engine.ts";
import { type DispatchOptions, dispatchRun, dispatchTiming } from "./dispatch.ts";
import { type Launchable, withDocument } from "./launchable.ts";

/** Long enough for a live build or a worker's warming up. One that takes longer must not make Run seem to hang. */
const COMPILER_PATIENCE_MS = 2000;

const DISTURBED = {
  severity: "note",
  message: "A compiler or the simulator shared the processor while this was timed, so the times may be too long.",
} as const;

/** Runs a plan in its turn on the device. Times that a compiler may have spoilt are taken again. */
export function execute(
  { scheduler }: Engine,
  launchable: Launchable,
  wanted: Pick<RunJob, "folder" | "against" | "repeats" | "values" | "frames">,
  options: DispatchOptions,
): Promise<Execution> {
  const { device } = launchable.target;
  const { signal } = options;
  const start = () => dispatchRun(launchable, { ...wanted, keepsBuffers: true, skipsReferences: true }, options);
  if (device.type === "simulator") return start();
  const turns = scheduler.turnsOn(device);
  if (wanted.repeats === 0) return turns.timed(start, signal);

  const patience = { waitMs: COMPILER_PATIENCE_MS, attempts: 1, signal };
  return turns.timed(async () => {
    const first = await turns.undisturbed(start, patience);
    const execution = first.result;
    if (!first.isDisturbed) return execution;
    const repeats = { least: execution.samples.length, most: execution.samples.length, budgetMs: 0 };
    const timeAgain = () => dispatchTiming(withDocument(launchable, execution.setup), repeats, options);
    const again = execution.isRepeated ? await turns.undisturbed(timeAgain, patience) : undefined;
    if (again && !again.isDisturbed) return { ...execution, samples: again.result };
    return { ...execution, warnings: [...execution.warnings, DISTURBED] };
  }, signal);
}
