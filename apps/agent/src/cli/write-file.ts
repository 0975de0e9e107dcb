import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileError } from "@clplay/jobs/disk";

export function writeOutput(path: string, content: string | Uint8Array): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  } catch (error) {
    throw fileError(error, "write", path);
  }
}
