import { ClplayError, formatBytes, limits, toBase64 } from "@clplay/protocol";

export async function bytesOf(file: File): Promise<Uint8Array> {
  // As base64, it takes a third more.
  if (file.size > limits.documentBytes * 0.75) {
    throw new ClplayError(
      "limit",
      `${file.name} does not fit in a document, which is limited to ${formatBytes(limits.documentBytes)}. The command line takes larger files.`,
    );
  }
  return new Uint8Array(await file.arrayBuffer());
}

export const asData = async (file: File) => ({ base64: toBase64(await bytesOf(file)) });
