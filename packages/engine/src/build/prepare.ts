import { bytesOfFile } from "@clplay/jobs/file-bytes";
import type { Device } from "@clplay/protocol";
import { isCSharpFile } from "@clplay/source/text";
import type { Project } from "../project/includes.ts";
import { prepareBinary } from "./prepare-binary.ts";
import { prepareSource } from "./prepare-source.ts";
import type { PreparedProgram } from "./prepared-program.ts";

export async function prepareProgram(project: Project, device: Device): Promise<PreparedProgram> {
  const { files, main } = project.document;
  if (typeof files[main] !== "string") return prepareBinary(project.document, bytesOfFile(files, main), device);
  if (isCSharpFile(main)) return (await import("./prepare-csharp.ts")).prepareCSharp(project, device);
  return prepareSource(project, device);
}
