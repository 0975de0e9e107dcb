import type { ClDocument } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { limits } from "@clplay/protocol/limits";
import { readBytes } from "./disk.ts";

export function bytesOfFile(files: ClDocument["files"], name: string): Buffer {
  const file = Object.hasOwn(files, name) ? files[name] : undefined;
  if (file === undefined) throw badInput(`"${name}" is not among the document's files`);
  if (typeof file === "string") return Buffer.from(file);
  if (file.onDisk !== undefined)
    throw badInput(
      `${name} lies on disk beside a document that this clplay has not opened. Name that on the command line`,
    );
  return file.path === undefined ? Buffer.from(file.base64 ?? "", "base64") : readBytes(file.path, limits.binaryBytes);
}
