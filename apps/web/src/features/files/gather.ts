import { ClplayError, limits } from "@clplay/protocol";
import { isSkipped } from "@clplay/source/text";
import type { Gathered } from "@/state/files/open.ts";
import { pickFiles } from "@/ui/download.ts";

export function fromPicker(picked: File[]): Gathered {
  const folder = picked[0]?.webkitRelativePath.split("/")[0] || undefined;
  const files = new Map<string, File>();
  const skipped = new Set<string>();
  for (const file of picked) {
    const parts = folder ? file.webkitRelativePath.split("/").slice(1) : [file.name];
    const skippedAt = folder ? parts.findIndex(isSkipped) : -1;
    if (skippedAt < 0) files.set(parts.join("/"), file);
    else skipped.add(parts.slice(0, skippedAt + 1).join("/"));
  }
  return { files, folder, skipped: [...skipped] };
}

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  // Each call gives only the next hundred or so.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return children;
    children.push(...batch);
  }
}

/** Call it within the drop event: the browser takes the items away afterwards. */
export async function fromDrop({ items, files }: DataTransfer): Promise<Gathered> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return fromPicker([...files]);
  const prefix = entries.length === 1 ? `${entries[0]?.fullPath}/` : "/";
  const folder = entries.length === 1 ? entries[0]?.name : undefined;
  const gathered: Gathered = { files: new Map(), folder, skipped: [] };
  const dropped = new Set(entries);
  for (const entry of entries) {
    if (entries.length > 10 * limits.fileCount)
      throw new ClplayError("limit", `A document is limited to ${limits.fileCount} files. Drop a smaller folder.`);
    if (!dropped.has(entry) && isSkipped(entry.name)) gathered.skipped.push(entry.fullPath.slice(prefix.length));
    else if (entry.isDirectory) entries.push(...(await childrenOf(entry as FileSystemDirectoryEntry)));
    else
      gathered.files.set(
        entry.fullPath.slice(prefix.length),
        await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
      );
  }
  return gathered;
}

export const pickToOpen = async (folder = false) =>
  fromPicker(await pickFiles({ multiple: true, webkitdirectory: folder }));
