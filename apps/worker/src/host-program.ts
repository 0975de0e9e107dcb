import { hostProgram } from "@clplay/export/c";
import type { ExportJob } from "@clplay/jobs/table";
import type { JobContext } from "./context.ts";
import { planned } from "./run/planning.ts";

/** Runs in a worker, since only the device's compiler knows the layout of a struct. */
export function writeHostProgram(job: ExportJob, { allowMemory }: JobContext): string {
  // Data files are read whole.
  allowMemory(Object.keys(job.files).length * 2 * 2 ** 30);
  const { setup, context } = planned(job);
  return hostProgram({ ...job, setup }, context);
}
