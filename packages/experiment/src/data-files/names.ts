import type { DataFormat } from "@clplay/protocol";
import { extensionOf } from "@clplay/protocol/paths";

const FORMATS = new Map<string, DataFormat>([
  ["npy", "npy"],
  ["npz", "npy"],
  ["csv", "csv"],
  ["tsv", "csv"],
  ["txt", "csv"],
  ["png", "png"],
]);

export const formatByName = (name: string): DataFormat => FORMATS.get(extensionOf(name)) ?? "raw";

/** `FILE:NAME` is one array of an `.npz`. No file of a document has a colon in its name, so no reader can mistake it. */
export function splitArrayName(reference: string): { file: string; array?: string } {
  const [, file = reference, array] = /^(.*?\.npz):(.+)$/is.exec(reference) ?? [];
  return { file, array };
}
