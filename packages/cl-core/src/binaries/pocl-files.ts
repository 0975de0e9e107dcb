/** `/program.bc`, or `/KERNEL/VARIANT/KERNEL.so`, where the variant is a local size and `0-0-0` stands for any. */
const PATH = /^\/(?:program\.bc|[^/]+\/[\w-]+\/[^/]+\.so)$/;
const SLASH = 0x2f;

/**
 * The files in a PoCL binary, by path. Each path and each content has its length in front. What lies between the files
 * changes with PoCL's version, and is passed over.
 */
export function poclFiles(bytes: Uint8Array): Map<string, Uint8Array> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const files = new Map<string, Uint8Array>();
  for (let at = bytes.indexOf(SLASH, 4); at >= 0; at = bytes.indexOf(SLASH, at + 1)) {
    const length = view.getUint32(at - 4, true);
    const start = at + length + 4;
    if (length > 4096 || start > bytes.length) continue;
    const path = new TextDecoder().decode(bytes.subarray(at, at + length));
    if (!PATH.test(path)) continue;
    const end = start + view.getUint32(start - 4, true);
    files.set(path, bytes.subarray(start, end));
    at = end;
  }
  return files;
}
