import { adaptDocument } from "@clplay/experiment/plan";
import { type ClDocument, hintFor, type ResultOf } from "@clplay/protocol";
import type { Builds } from "./builds.ts";
import type { Connection } from "./connection.ts";
import type { Devices } from "./devices.ts";
import type { DiskSync } from "./disk/sync.ts";
import type { Drafts } from "./drafts/current.ts";
import type { Messages } from "./messages.ts";
import type { Runs } from "./runs.ts";
import { withLostLaunches } from "./setup-editor.ts";

type Holder = "document" | "link";

export const describeFiles = (names: string[]) =>
  names.slice(0, 12).join(", ") + (names.length > 12 ? ` and ${names.length - 12} more` : "");

interface Needs {
  connection: Connection;
  messages: Messages;
  drafts: Drafts;
  disk: DiskSync;
  devices: Devices;
  builds: Builds;
  runs: Runs;
}

export type Portable = ReturnType<typeof createPortable>;

export function createPortable({ connection, messages, drafts, disk, devices, builds, runs }: Needs) {
  /** What was proposed for a run is written down, so that the document replays that very run. */
  function withSetup(document: ClDocument, holder: Holder): ClDocument {
    const ran = runs.get().history.find((run) => run.document === document)?.result;
    const build = ran?.setup ? ran.build : builds.verdict();
    if (!build?.ok || !(document.launches ?? ran?.setup)) return document;
    const runnable = { ...adaptDocument(document, build.kernels), ...ran?.setup };
    return holder === "link" ? runnable : { ...runnable, ...withLostLaunches(runnable, document, build.kernels) };
  }

  /** The draft as a document that stands by itself: with its device, and with the headers that it uses from disk. */
  async function pack(holder: Holder): Promise<ResultOf<"pack">> {
    const { document: own, disk: onDisk } = drafts.current();
    const device = devices.selected();
    const document = { ...withSetup(own, holder), ...(device && { device: { ...own.device, ...hintFor(device) } }) };
    if (!onDisk || !disk.isReachable()) return { document, headers: [], leftOut: [] };
    const packed = await connection.call("pack", { workspace: onDisk.id, document });
    const others = Object.keys(packed.document.files).filter((name) => name !== packed.document.main);
    return { ...packed, headers: others };
  }

  function tellOfHeaders(holder: Holder, { headers, leftOut }: ResultOf<"pack">): void {
    if (headers.length > 0) messages.notify(`The ${holder} also holds ${describeFiles(headers)}.`, { tone: "info" });
    if (leftOut.length > 0)
      messages.notify(
        `The ${holder} lacks ${describeFiles(leftOut)}, from outside the folders that clplay was started with. Name that folder with -I.`,
        { tone: "warning" },
      );
  }

  return { pack, tellOfHeaders };
}
