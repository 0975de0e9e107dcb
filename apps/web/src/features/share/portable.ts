import { adaptDocument } from "@clplay/experiment/plan";
import { type ClDocument, hintFor, type ResultOf } from "@clplay/protocol";
import { call } from "@/agent/connection.ts";
import { notify } from "@/ui/notices.tsx";
import { withLostLaunches } from "../arguments/edit.ts";
import { currentVerdict } from "../build/store.ts";
import { selectedDevice } from "../devices/store.ts";
import { reachesDisk } from "../disk/sync.ts";
import { useRuns } from "../run/store.ts";
import { currentWork } from "../work/store.ts";

type Holder = "document" | "link";

/** What was proposed for a run is written down, so that the document replays that very run. */
function withSetup(document: ClDocument, holder: Holder): ClDocument {
  const ran = useRuns.getState().history.find((run) => run.document === document)?.result;
  const build = ran?.setup ? ran.build : currentVerdict();
  if (!build?.ok || !(document.launches ?? ran?.setup)) return document;
  const runnable = { ...adaptDocument(document, build.kernels), ...ran?.setup };
  return holder === "link" ? runnable : { ...runnable, ...withLostLaunches(runnable, document, build.kernels) };
}

/** The work as a document that stands by itself: with its device, and with the headers that it uses from disk. */
export async function portableDocument(holder: Holder): Promise<ResultOf<"pack">> {
  const { document: own, disk } = currentWork();
  const device = selectedDevice();
  const document = { ...withSetup(own, holder), ...(device && { device: { ...own.device, ...hintFor(device) } }) };
  if (!disk || !reachesDisk()) return { document, headers: [], leftOut: [] };
  const packed = await call("pack", { workspace: disk.id, document });
  const others = Object.keys(packed.document.files).filter((name) => name !== packed.document.main);
  return { ...packed, headers: others };
}

export const describeFiles = (names: string[]) =>
  names.slice(0, 12).join(", ") + (names.length > 12 ? ` and ${names.length - 12} more` : "");

export function tellOfHeaders(holder: Holder, { headers, leftOut }: ResultOf<"pack">): void {
  if (headers.length > 0) notify(`The ${holder} also holds ${describeFiles(headers)}.`, { tone: "info" });
  if (leftOut.length > 0)
    notify(
      `The ${holder} lacks ${describeFiles(leftOut)}, from outside the folders that clplay was started with. Name that folder with -I.`,
      { tone: "warning" },
    );
}
