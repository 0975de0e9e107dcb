import { type ExportedRun, hostProgram } from "@clplay/cl-core/c-export";
import type { JobContext } from "../worker/messages.ts";
import { type PlanJob, planned } from "../worker/run/planning.ts";

export type ExportJob = PlanJob & Pick<ExportedRun, "name" | "title" | "code">;

/** Runs in a worker, since only the device's compiler knows the layout of a struct. */
export function writeHostProgram(job: ExportJob, { allowMemory }: JobContext): string {
  // Data files are read whole.
  allowMemory(Object.keys(job.files).length * 2 * 2 ** 30);
  const { setup, context } = planned(job);
  return hostProgram({ ...job, setup }, context);
}
