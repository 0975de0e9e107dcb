import { createHash } from "node:crypto";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { cProgram } from "@clplay/export/c";
import { outlineOf } from "@clplay/export/program";
import { pythonScript } from "@clplay/export/python";
import type { ExportJob, JobResult } from "@clplay/jobs/table";
import type { JobContext } from "./context.ts";
import { planned } from "./run/planning.ts";

const WRITERS = { c: cProgram, python: pythonScript };

/** Runs in a worker, since only the device's compiler knows the layout of a struct. */
export function writeHostProgram(job: ExportJob, { allowMemory }: JobContext): JobResult<"export"> {
  // Data files are read whole.
  allowMemory(Object.keys(job.files).length * 2 * 2 ** 30);
  const { setup, context } = planned(job);
  const files: JobResult<"export">["files"] = [];

  function keep(name: string, chunks: Iterable<Uint8Array>): string {
    const [path, hash] = [join(job.folder ?? "", `data-${files.length}`), createHash("sha256")];
    for (const chunk of chunks) {
      appendFileSync(path, chunk);
      hash.update(chunk);
    }
    files.push({ name, path });
    return hash.digest("hex");
  }
  const outline = outlineOf({ ...job, setup }, context, job.folder === undefined ? undefined : keep);
  return { text: WRITERS[job.to](outline), files };
}
