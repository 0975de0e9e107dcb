import { ClplayError, limits } from "@clplay/protocol";
import { isSkipped } from "@clplay/source/text";
import type { Gathered } from "@/state/files/open.ts";
import { pickFiles } from "@/ui/download.ts";

export const fromPicker = (files: File[]): Gathered =>
  new Map(
    files
      .map((file) => [file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name, file] as const)
      .filter(([name]) => !name.includes("/") || !isSkipped(name)),
  );

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  // Each call gives only the next hundred or so.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return children.filter(({ name }) => !isSkipped(name));
    children.push(...batch);
  }
}

/** Call it within the drop event: the browser takes the items away afterwards. */
export async function fromDrop({ items, files }: DataTransfer): Promise<Gathered> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return fromPicker([...files]);
  const prefix = entries.length === 1 ? `${entries[0]?.fullPath}/` : "/";
  const gathered: Gathered = new Map();
  for (const entry of entries) {
    if (entries.length > 10 * limits.fileCount)
      throw new ClplayError("limit", `A document is limited to ${limits.fileCount} files. Drop a smaller folder.`);
    if (entry.isDirectory) entries.push(...(await childrenOf(entry as FileSystemDirectoryEntry)));
    else
      gathered.set(
        entry.fullPath.slice(prefix.length),
        await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
      );
  }
  return gathered;
}

export const pickToOpen = async (folder = false) =>
  fromPicker(await pickFiles({ multiple: true, webkitdirectory: folder }));
