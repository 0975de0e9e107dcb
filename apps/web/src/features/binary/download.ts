import { binaryAsHeader, formatRecord, recordName } from "@clplay/cl-core/binaries";
import { stemOf } from "@clplay/protocol/paths";
import { call } from "@/agent/connection.ts";
import { cancellable } from "@/agent/jobs.ts";
import { download } from "@/ui/download.ts";

export async function downloadBinary(buildId: string, form: "raw" | "header" | "record"): Promise<void> {
  const { name, bytes, record } = await cancellable((signal) => call("binary", { buildId }, { signal }));
  if (form === "raw") download(name, bytes);
  else if (form === "header") download(`${stemOf(name)}.h`, binaryAsHeader(bytes, record));
  else download(recordName(name), formatRecord(record));
}
