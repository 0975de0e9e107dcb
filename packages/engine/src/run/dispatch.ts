import { hasStrayWrite } from "@clplay/experiment/verdict";
import type { Execution, Repeats, RunJob } from "@clplay/jobs/run";
import { limits } from "@clplay/protocol";
import type { JobOptions } from "../pool/process.ts";
import { type Launchable, planJobOf } from "./launchable.ts";

/** The simulator is hundreds of times slower than a device. */
const SIMULATOR_TIME_FACTOR = 10;

export type DispatchOptions = Partial<Omit<JobOptions<"run">, "doing">> & Pick<RunJob, "sweepId">;

function poolOptions({ program }: Launchable, options: DispatchOptions) {
  const usual = limits.runSeconds * (program.device.type === "simulator" ? SIMULATOR_TIME_FACTOR : 1);
  return {
    doing: `running ${program.file}`,
    role: "run",
    program: program.job.key,
    timeoutSeconds: options.timeoutSeconds ?? usual,
    signal: options.signal,
  } as const;
}

/** For kernels that have not been seen to be sound. */
function untrusted({ target }: Launchable) {
  const isSimulator = target.device.type === "simulator";
  // Oclgrind's limit on reports counts over a process's whole life, and past it every run would pass.
  const isLast = (evidence?: Pick<Execution, "strayWrites">) => isSimulator || hasStrayWrite(evidence);
  return { isLast, loadsCpu: isSimulator };
}

/** Hands one run to a worker. */
export function dispatchRun(
  launchable: Launchable,
  wanted: Pick<RunJob, "folder" | "keepsBuffers" | "against" | "skipsReferences" | "repeats" | "values" | "frames">,
  options: DispatchOptions,
): Promise<Execution> {
  const { device, pool } = launchable.target;
  const isSimulator = device.type === "simulator";
  const common = poolOptions(launchable, options);
  const job = {
    ...planJobOf(launchable),
    ...wanted,
    repeats: isSimulator ? 0 : wanted.repeats,
    timeoutSeconds: common.timeoutSeconds,
    sweepId: options.sweepId,
  };
  return pool.run("run", job, { ...options, ...common, ...untrusted(launchable) });
}

export const dispatchReferences = (launchable: Launchable, folder: string, options: Omit<DispatchOptions, "on">) =>
  launchable.target.pool.run(
    "references",
    { ...planJobOf(launchable), folder },
    { onStderr: options.onStderr, ...poolOptions(launchable, options), ...untrusted(launchable) },
  );

/** Has a worker time a run that is known to be sound. Each sample has a time for each launch. */
export const dispatchTiming = (launchable: Launchable, repeats: Repeats, options: DispatchOptions) =>
  launchable.target.pool.run(
    "time",
    { ...planJobOf(launchable), repeats, sweepId: options.sweepId },
    poolOptions(launchable, options),
  );
