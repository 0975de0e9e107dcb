import type { Execution, RunJob } from "@clplay/jobs/run";
import { limits } from "@clplay/protocol";
import type { Target } from "../drivers/catalog.ts";
import type { RunOptions } from "./options.ts";
import { hasStrayWrite } from "./verdict.ts";

/** The simulator is hundreds of times slower than a device. */
const SIMULATOR_TIME_FACTOR = 10;

export interface Dispatch {
  job: Omit<RunJob, "keepsBuffers" | "values">;
  file: string;
  onStdout(text: string): void;
  onStderr(text: string): void;
}

/** Hands one run to a worker. */
export function dispatch(
  { device, pool }: Target,
  { job, file, ...output }: Dispatch,
  options: RunOptions,
): Promise<Execution> {
  const { signal, on, frames, values = limits.previewValues } = options;
  const isSimulator = device.type === "simulator";
  const timeoutSeconds = options.timeoutSeconds ?? limits.runSeconds * (isSimulator ? SIMULATOR_TIME_FACTOR : 1);
  const repeats = isSimulator ? 0 : options.repeats;
  return pool.run(
    "run",
    { ...job, keepsBuffers: true, repeats, values, frames, timeoutSeconds },
    {
      doing: `running ${file}`,
      role: "run",
      program: job.program.key,
      timeoutSeconds,
      signal,
      on,
      ...output,
      // Oclgrind's limit on reports counts over a process's whole life, and past it every run would pass.
      isLast: (execution) => isSimulator || hasStrayWrite(execution),
    },
  );
}
