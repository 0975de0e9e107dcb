import { binaryAsHeader, formatRecord, recordName } from "@clplay/cl-core/binaries";
import { type Look, writeDataFile } from "@clplay/experiment/data-files";
import { setupOf } from "@clplay/experiment/plan";
import { type DataFormat, fromBase64, refuseDataOnDisk, withFormat } from "@clplay/protocol";
import { stemOf } from "@clplay/protocol/paths";
import { encodeSource, encodingProblem, plainFormat } from "@clplay/source/text";
import type { Connection } from "../connection.ts";
import { createDiskSave } from "../disk/save.ts";
import type { DiskSync } from "../disk/sync.ts";
import type { Drafts } from "../drafts/current.ts";
import type { Host } from "../host.ts";
import type { Jobs } from "../jobs.ts";
import type { Messages } from "../messages.ts";
import { describeFiles, type Portable } from "../portable.ts";
import type { RunBuffer } from "../queries.ts";
import { mayBecomeUtf8 } from "./encoding.ts";

interface Needs {
  host: Host;
  connection: Connection;
  jobs: Jobs;
  messages: Messages;
  drafts: Drafts;
  disk: DiskSync;
  portable: Portable;
}

export function createSaving({ host, connection, jobs, messages, drafts, disk, portable }: Needs) {
  const saveToDisk = createDiskSave({ connection, messages, drafts, disk });

  async function activeFile(): Promise<void> {
    const { document, activeFile: name, textFormats } = drafts.current();
    const file = document.files[name] ?? "";
    if (typeof file !== "string") return host.download(name, fromBase64(file.base64 ?? ""));
    const format = textFormats?.[name] ?? plainFormat;
    const problem = encodingProblem(name, file, format);
    if (!problem || (await mayBecomeUtf8(messages, [problem]))) host.download(name, encodeSource(file, format));
  }

  /** Writes back to disk what came from there, and downloads anything else. */
  const save = () => (drafts.current().disk && disk.isReachable() ? saveToDisk() : activeFile());

  async function asDocument(): Promise<void> {
    const packed = await portable.pack("document");
    refuseDataOnDisk(packed.document, "document");
    host.download(
      `${stemOf(packed.document.main)}.clplay.json`,
      `${JSON.stringify(withFormat(packed.document), null, 2)}\n`,
    );
    if (packed.headers.length > 0)
      messages.notify(`The document also holds ${describeFiles(packed.headers)}.`, { tone: "info" });
    portable.warnOfLack("document", packed);
  }

  async function binary(buildId: string, form: "raw" | "header" | "record"): Promise<void> {
    const { name, bytes, record } = await jobs.cancellable((signal) =>
      connection.call("binary", { buildId, setup: setupOf(drafts.document()) }, { signal }),
    );
    if (form === "raw") host.download(name, bytes);
    else if (form === "header") host.download(`${stemOf(name)}.h`, binaryAsHeader(bytes, record));
    else host.download(recordName(name), formatRecord(record));
  }

  const buffer = ({ runId, name, buffer: info }: RunBuffer, format: DataFormat, look?: Look) =>
    jobs.cancellable(async (signal) => {
      const pieces = [];
      const read = async (first: number, count: number) =>
        (await connection.call("read", { runId, buffer: name, first, count }, { signal })).bytes.slice();
      for await (const piece of writeDataFile(format, info, read, look)) pieces.push(piece);
      host.download(`${name}.${format}`, ...pieces);
    });

  return { save, activeFile, asDocument, binary, buffer };
}
