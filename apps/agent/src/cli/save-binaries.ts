import { join } from "node:path";
import { binaryAsHeader, formatRecord, recordName } from "@clplay/cl-core/binaries";
import { absolutePath, statOf } from "@clplay/jobs/disk";
import { badInput, type ResultOf } from "@clplay/protocol";
import { extensionOf } from "@clplay/protocol/paths";
import { writeOutput } from "./write-file.ts";

/** Saves binaries where `-o` says, each with its record beside it. */
export class BinarySaver {
  private readonly isFolder: boolean;
  private readonly taken = new Set<string>();

  constructor(
    private readonly output: string,
    resultCount: number,
    inputPaths: Set<string>,
  ) {
    this.isFolder = /[/\\]$/.test(output) || statOf(output)?.isDirectory() === true;
    if (resultCount > 1 && !this.isFolder)
      throw badInput(`There are ${resultCount} results, so -o needs a folder: end it with a slash.`);
    if (!this.isFolder && inputPaths.has(absolutePath(output)) && statOf(output))
      throw badInput(`-o would overwrite the input ${output}.`);
  }

  save({ name, record, bytes }: ResultOf<"binary">): string {
    // Sources in different folders, and twin devices, can come to the same name.
    let free = name;
    for (let copy = 2; this.taken.has(free); copy++) free = name.replace(/(?=\.\w+$)/, `-${copy}`);
    this.taken.add(free);
    const path = this.isFolder ? join(this.output, free) : this.output;
    const isHeader = extensionOf(path) === "h";
    writeOutput(path, isHeader ? binaryAsHeader(bytes, record) : bytes);
    if (!isHeader && statOf(path)?.isFile()) writeOutput(recordName(path), formatRecord(record));
    return path;
  }
}
