import { baseName } from "@clplay/protocol/paths";

export function download(name: string, ...parts: (string | Uint8Array)[]): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts as BlobPart[], { type: "application/octet-stream" }));
  // A mark that reverses the text could pass one extension off as another.
  link.download = baseName(name).replace(/[\p{Cc}\p{Cf}\\:*?"<>|]/gu, "_");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function pickFiles(
  options: { multiple?: boolean; webkitdirectory?: boolean; accept?: string } = {},
): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", ...options });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}
