import { isCSharpFile } from "@clplay/cl-core/source-text";
import { badInput, type ClDocument, type Device, limits } from "@clplay/protocol";
import { readBytes } from "../project/disk.ts";
import type { Project } from "../project/includes.ts";
import { prepareBinary } from "./prepare-binary.ts";
import { prepareSource } from "./prepare-source.ts";
import type { Program } from "./program.ts";

export function bytesOfFile(document: ClDocument, name: string): Buffer {
  const file = Object.hasOwn(document.files, name) ? document.files[name] : undefined;
  if (file === undefined) throw badInput(`"${name}" is not among the document's files.`);
  if (typeof file === "string") return Buffer.from(file);
  return file.path === undefined ? Buffer.from(file.base64 ?? "", "base64") : readBytes(file.path, limits.binaryBytes);
}

export async function prepareProgram(project: Project, device: Device): Promise<Program> {
  const { document } = project;
  if (typeof document.files[document.main] !== "string")
    return prepareBinary(document, bytesOfFile(document, document.main), device);
  if (isCSharpFile(document.main)) return (await import("../csharp/prepare.ts")).prepareCSharp(project, device);
  return prepareSource(project, device);
}
