import { join } from "node:path";
import { binaryAsHeader, formatRecord, recordName } from "@clplay/cl-core/binaries";
import { parseRecord } from "@clplay/engine/build/prepare-binary";
import { sha256 } from "@clplay/engine/build/prepared-program";
import { readSourceIfThere, statOf } from "@clplay/jobs/disk";
import { type BinaryRecord, badInput, binaryRecordSchema, type ResultOf } from "@clplay/protocol";
import { extensionOf } from "@clplay/protocol/paths";
import { checkFolder, isStream, type Output, type Outputs } from "./outputs.ts";

const withOwnHash = (record: BinaryRecord) => ({ ...record, recordSha256: sha256(formatRecord(record)) });

/** A record that the page saved has no hash of its own, and is judged by its form. */
function isOwnRecord(old: Buffer): boolean {
  const text = String(old).replaceAll("\r\n", "\n");
  if (!parseRecord(text)) return false;
  const { recordSha256, ...record } = JSON.parse(text);
  if (recordSha256 !== undefined) return text === formatRecord(withOwnHash(record));
  return text === formatRecord(record) && Object.keys(record).every((key) => key in binaryRecordSchema.shape);
}

const recordBeside = (path: string): Output[] =>
  extensionOf(path) === "h" || isStream(path) ? [] : [{ path: recordName(path), isOwn: isOwnRecord }];

/** Saves binaries where `-o` says, each with its record beside it. */
export class BinarySaver {
  private readonly isFolder: boolean;
  private readonly taken = new Set<string>();

  constructor(
    private readonly output: string,
    resultCount: number,
    private readonly outputs: Outputs,
  ) {
    this.isFolder = /[/\\]$/.test(output) || statOf(output)?.isDirectory() === true;
    if (resultCount > 1 && !this.isFolder)
      throw badInput(`There are ${resultCount} results, so -o needs a folder: end it with a slash.`);
    if (this.isFolder) checkFolder(output);
    else outputs.check({ path: output }).check(...recordBeside(output));
  }

  async save({ name, record, bytes }: ResultOf<"binary">): Promise<string> {
    // Sources in different folders, and twin devices, can come to the same name.
    let free = name;
    for (let copy = 2; this.taken.has(free); copy++) free = name.replace(/(?=\.\w+$)/, `-${copy}`);
    this.taken.add(free);
    const path = this.isFolder ? join(this.output, free) : this.output;
    const isOwn = (old: Buffer) =>
      old.equals(bytes) || parseRecord(readSourceIfThere(recordName(path)))?.binarySha256 === sha256(old);
    await this.outputs.write(
      {
        path,
        content: extensionOf(path) === "h" ? binaryAsHeader(bytes, record) : bytes,
        isOwn: this.isFolder ? isOwn : undefined,
      },
      ...recordBeside(path).map((output) => ({ ...output, content: formatRecord(withOwnHash(record)) })),
    );
    return path;
  }
}
