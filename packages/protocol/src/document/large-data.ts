import { ClplayError } from "../errors.ts";
import { formatBytes } from "../limits.ts";
import type { ClDocument, DocumentFile } from "./schema.ts";

const MOST_NAMED = 6;

export const isOnDisk = (file?: DocumentFile) => typeof file === "object" && file.onDisk !== undefined;

const bytesOf = (file: DocumentFile) =>
  typeof file === "string"
    ? file.length
    : (file.onDisk ?? Math.floor((file.base64?.replace(/=+$/, "").length ?? 0) * 0.75));

/** The files that take most of a document's room, with their sizes. */
export function largestFiles({ files }: ClDocument): string {
  const sizes = Object.entries(files).map(([name, file]) => ({ name, bytes: bytesOf(file) }));
  const large = sizes
    .sort((a, b) => b.bytes - a.bytes)
    .filter(({ bytes }, _, [largest]) => bytes * 20 >= (largest?.bytes ?? 0));
  const named = large.slice(0, MOST_NAMED).map(({ name, bytes }) => `${name} (${formatBytes(bytes)})`);
  return named.join(", ") + (large.length > MOST_NAMED ? ` and ${large.length - MOST_NAMED} more` : "");
}

/** Without its data, it would be another run. */
export function refuseDataOnDisk(document: ClDocument, holder: "link" | "document"): void {
  if (!Object.values(document.files).some(isOnDisk)) return;
  throw new ClplayError(
    "limit",
    `This data does not fit in a ${holder}: ${largestFiles(document)}. Send the .clplay.json file on disk, with its data folder.`,
  );
}
