import { adaptDocument } from "@clplay/cl-core/plan";
import { type ClDocument, hintFor, type ResultOf } from "@clplay/protocol";
import { call } from "@/agent/connection.ts";
import { notify } from "@/ui/notices.tsx";
import { currentVerdict } from "../build/store.ts";
import { selectedDevice } from "../devices/store.ts";
import { useDisk } from "../disk/sync.ts";
import { useRuns } from "../run/store.ts";
import { currentWork } from "../work/store.ts";

/** What was proposed for a run is written down, so that the document replays that very run. */
function withSetup(document: ClDocument): ClDocument {
  const ran = useRuns.getState().history.find((run) => run.document === document)?.result;
  const build = ran?.setup ? ran.build : currentVerdict();
  return { ...(build?.ok && document.launches ? adaptDocument(document, build.kernels) : document), ...ran?.setup };
}

/** The work as a document that stands by itself: with its device, and with the headers that it uses from disk. */
export async function portableDocument(): Promise<ResultOf<"pack">> {
  const { document: own, disk } = currentWork();
  const device = selectedDevice();
  const document = { ...withSetup(own), ...(device && { device: { ...own.device, ...hintFor(device) } }) };
  if (!disk || useDisk.getState().isDetached) return { document, headers: [], leftOut: [] };
  const packed = await call("pack", { workspace: disk.id, document });
  const others = Object.keys(packed.document.files).filter((name) => name !== packed.document.main);
  return { ...packed, headers: others };
}

export const describeFiles = (names: string[]) =>
  names.slice(0, 12).join(", ") + (names.length > 12 ? ` and ${names.length - 12} more` : "");

export function tellOfHeaders(holder: "document" | "link", { headers, leftOut }: ResultOf<"pack">): void {
  if (headers.length > 0) notify(`The ${holder} also holds ${describeFiles(headers)}.`, { tone: "info" });
  if (leftOut.length > 0)
    notify(
      `The ${holder} lacks ${describeFiles(leftOut)}, from outside the folders that clplay was started with. Name that folder with -I.`,
      { tone: "warning" },
    );
}
