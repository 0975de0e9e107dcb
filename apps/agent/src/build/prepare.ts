import { isCSharpFile } from "@clplay/cl-core/source-text";
import type { Device } from "@clplay/protocol";
import { bytesOfFile } from "../project/file-bytes.ts";
import type { Project } from "../project/includes.ts";
import { prepareBinary } from "./prepare-binary.ts";
import { prepareSource } from "./prepare-source.ts";
import type { Program } from "./program.ts";

export async function prepareProgram(project: Project, device: Device): Promise<Program> {
  const { files, main } = project.document;
  if (typeof files[main] !== "string") return prepareBinary(project.document, bytesOfFile(files, main), device);
  if (isCSharpFile(main)) return (await import("../csharp/prepare.ts")).prepareCSharp(project, device);
  return prepareSource(project, device);
}
