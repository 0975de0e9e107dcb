import { createHash, randomUUID } from "node:crypto";
import type { ProgramJob } from "@clplay/jobs/program";
import type { BinaryRecord, Device, Diagnostic } from "@clplay/protocol";
import type { Sources } from "@clplay/source/diagnostics";
import type { Project } from "../project/includes.ts";

/** A project made ready for one device. */
export interface PreparedProgram {
  file: string;
  device: Device;
  job: ProgramJob;
  /** The OpenCL C that the driver gets, which for C# is the translation. A binary has none. */
  project?: Project;
  sources: Sources;
  /** Paths on disk that the build depends on, whether or not they are there. */
  dependencies: string[];
  /** The document's text files that the compiler is not given. */
  unused?: string[];
  /** The defines that reach the driver as source lines and so are not among the job's options, in both forms. */
  wrappedDefines?: { options: string; lines: string[] };
  /** For a binary: what was recorded when it was exported. */
  record?: BinaryRecord;
  /** For generated code: moves a diagnostic to the line that the user wrote. */
  toUserPlace?(diagnostic: Diagnostic): Diagnostic;
}

export const sha256 = (content: string | Uint8Array) => createHash("sha256").update(content).digest("hex");

/** The key covers all that the driver sees. Where that is not known for sure, no other build ever shares the key. */
export function keyed(
  device: Device,
  file: string,
  job: Omit<ProgramJob, "key" | "device">,
  isComplete = true,
): ProgramJob {
  const hash = createHash("sha256");
  const add = (part: string | Uint8Array) => hash.update(`${part.length}:`).update(part);
  for (const part of [
    device.id,
    device.driverVersion,
    file,
    job.options,
    JSON.stringify(job.links),
    ...job.files.flat(),
  ])
    add(part);
  add(job.code.kind === "source" ? job.code.text : job.code.bytes);
  if (!isComplete) add(randomUUID());
  const { platformIndex, deviceIndex } = device;
  return { ...job, key: hash.digest("base64url"), device: { platformIndex, deviceIndex } };
}

export const sizeOfProgram = ({ job }: PreparedProgram) =>
  job.files.reduce(
    (sum, [, text]) => sum + text.length,
    job.code.kind === "source" ? job.code.text.length : job.code.bytes.length,
  );
