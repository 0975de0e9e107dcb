import { bestBinaries, hasBinaryExtension, recordName } from "@clplay/cl-core/binaries";
import { parseRecord } from "@clplay/engine/build/prepare-binary";
import { namesIn, readSourceIfThere, statOf, withSlashes } from "@clplay/jobs/disk";
import { badInput, type Device } from "@clplay/protocol";
import { baseName, folderOf, resolve } from "@clplay/protocol/paths";

/** The binaries in a folder, or those whose paths start with a prefix. */
export function binariesAt(argument: string): { paths: string[]; prefix?: string } {
  const given = withSlashes(argument);
  const isFolder = statOf(given)?.isDirectory();
  const [folder, prefix] = isFolder ? [given, undefined] : [folderOf(given), baseName(given)];
  const names = new Set(namesIn(folder || "."));
  const isBinary = (name: string) => hasBinaryExtension(name) || names.has(recordName(name));
  const hasPrefix = (name: string) =>
    prefix === undefined || name.startsWith(`${prefix}.`) || name.startsWith(`${prefix}_`);
  return {
    paths: [...names].filter((name) => isBinary(name) && hasPrefix(name)).map((name) => resolve(folder, name)),
    prefix,
  };
}

/** The binaries that fit a device best. A file that is named outright is taken as it is. */
export function binariesFor(argument: string, device: Device): [string, ...string[]] {
  if (statOf(argument)?.isFile()) return [argument];
  const { paths, prefix } = binariesAt(argument);
  if (paths.length === 0) throw badInput(`There is no binary at ${argument}.`);
  const candidates = paths.map((name) => ({ name, record: parseRecord(readSourceIfThere(recordName(name))) }));
  const [first, ...rest] = bestBinaries(candidates, device, prefix).map(({ name }) => name);
  if (first) return [first, ...rest];
  const listing = candidates.map(({ name, record }) => `\n  ${name}${record ? `, for ${record.device}` : ""}`).join("");
  throw badInput(`None of the binaries at ${argument} is for ${device.name}:${listing}`);
}
