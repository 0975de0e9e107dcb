import { bytesOfFile } from "@clplay/jobs/file-bytes";
import type { Device } from "@clplay/protocol";
import { isCSharpFile } from "@clplay/source/text";
import type { Project } from "../project/includes.ts";
import { prepareBinary } from "./prepare-binary.ts";
import { prepareSource } from "./prepare-source.ts";
import type { PreparedProgram } from "./prepared-program.ts";

async function prepareByKind(project: Project, device: Device): Promise<PreparedProgram> {
  const { files, main } = project.document;
  if (typeof files[main] !== "string") return prepareBinary(project.document, bytesOfFile(files, main), device);
  if (isCSharpFile(main)) return (await import("./prepare-csharp.ts")).prepareCSharp(project, device);
  return prepareSource(project, device);
}

export async function prepareProgram(project: Project, device: Device): Promise<PreparedProgram> {
  const program = await prepareByKind(project, device);
  if (project.isTrusted) return program;
  // A key of its own, so that it never gets the log or the binary of a build that could read files.
  return { ...program, job: { ...program.job, key: `${program.job.key}-confined`, isConfined: true } };
}
