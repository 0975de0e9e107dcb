import { namesIn, readBytes, statOf } from "@clplay/jobs/disk";
import { captureSchema, type ListedCapture } from "@clplay/protocol";
import { resolve } from "@clplay/protocol/paths";
import { isCSharpFile, isKernelFile } from "@clplay/source/text";

/** Whatever else lies there is no capture. */
function captureIn(path: string) {
  try {
    return captureSchema.parse(JSON.parse(readBytes(path).toString()).capture);
  } catch {
    return undefined;
  }
}

/** The slowest kernel's first, and failed builds last. A folder with sources of its own stands for those. */
export function capturesIn(folder: string): Omit<ListedCapture, "id">[] {
  const names = statOf(folder)?.isDirectory() ? namesIn(folder) : [];
  if (names.some((name) => isKernelFile(name) || isCSharpFile(name))) return [];
  return names
    .flatMap((name) => {
      const capture = name.endsWith(".clplay.json") ? captureIn(resolve(folder, name)) : undefined;
      return capture ? { name, launches: capture.launches, deviceMs: capture.deviceMs } : [];
    })
    .sort((a, b) => (b.deviceMs ?? -1) - (a.deviceMs ?? -1) || a.name.localeCompare(b.name, "en", { numeric: true }));
}
