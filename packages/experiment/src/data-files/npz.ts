import { badInput, ClplayError, messageOf } from "@clplay/protocol/errors";
import { formatBytes, limits } from "@clplay/protocol/limits";
import { type UnzipFileFilter, unzipSync } from "fflate";
import { type DataFile, fileOfBytes, headOf } from "./data-file.ts";

function unzip(bytes: Uint8Array, filter: UnzipFileFilter) {
  let entries = 0;
  try {
    return unzipSync(bytes, {
      filter(entry) {
        if (++entries > 2 ** 16) throw new Error("it lists too many files");
        return filter(entry);
      },
    });
  } catch (error) {
    throw error instanceof ClplayError ? error : badInput(`it is not an .npz that can be read: ${messageOf(error)}`);
  }
}

/** The names of the arrays in an `.npz`. */
export function arraysIn(bytes: Uint8Array): string[] {
  const names: string[] = [];
  unzip(bytes, ({ name }) => {
    if (name.endsWith(".npy")) names.push(name.slice(0, -".npy".length));
    return false;
  });
  return names;
}

/** An `.npy` as it is, or one from within an `.npz`. Only where that has several does it need a name. */
export function arrayOf(file: DataFile, wanted?: string): DataFile {
  if (headOf(file, 2) !== "PK" && wanted === undefined) return file;
  const bytes = file.read(0, file.size);
  const names = arraysIn(bytes);
  const listing = names.slice(0, 50).join(", ");
  if (names.length === 0) throw badInput("it is a ZIP archive with no NumPy array in it");
  if (wanted === undefined && names.length > 1)
    throw badInput(`it has several arrays: ${listing}. Name one after the file, as in FILE:${names[0]}`);
  if (wanted !== undefined && !names.includes(wanted))
    throw badInput(`it has no array "${wanted}". It has: ${listing}`);
  const [array = new Uint8Array()] = Object.values(
    unzip(bytes, ({ name, originalSize }) => {
      if (name !== `${wanted ?? names[0]}.npy`) return false;
      if (originalSize <= limits.binaryBytes) return true;
      throw new ClplayError("limit", `its array is over the limit of ${formatBytes(limits.binaryBytes)}`);
    }),
  );
  return fileOfBytes(array);
}
