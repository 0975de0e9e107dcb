import { adaptDocument, withoutUnreadData, withoutUnusedBuffers } from "@clplay/experiment/plan";
import { type ClDocument, compileOnlyName, hintFor, type Kernel, type ResultOf, textFilesOf } from "@clplay/protocol";
import { resolveIncludes, VIRTUAL_ROOT } from "@clplay/source/includes";
import { optionsOf } from "@clplay/source/options";
import type { Builds } from "./builds.ts";
import type { Connection } from "./connection.ts";
import type { Devices } from "./devices.ts";
import type { DiskSync } from "./disk/sync.ts";
import type { Drafts } from "./drafts/current.ts";
import type { Messages } from "./messages.ts";
import type { Runs } from "./runs.ts";
import { asLaunched, withLostLaunches } from "./setup/own.ts";

type Holder = "document" | "link";

export const describeFiles = (names: string[]) =>
  names.slice(0, 12).join(", ") + (names.length > 12 ? ` and ${names.length - 12} more` : "");

export type Packed = ResultOf<"pack"> & { isWithoutAgent?: boolean };

/** Without the buffers that no launch takes, and the data that no buffer reads. The page shows neither. */
function asShown(document: ClDocument, kernels: Kernel[]): ClDocument {
  const { buffers, launches } = document;
  const shown =
    buffers && launches?.length ? { ...document, ...withoutUnusedBuffers({ buffers, launches }, kernels) } : document;
  return withoutUnreadData(shown);
}

function missingHeaders(document: ClDocument): string[] {
  const project = { ...document, root: VIRTUAL_ROOT, files: textFilesOf(document) };
  return [...resolveIncludes({ ...project, options: optionsOf(document) }).missing];
}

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
    // While the source does not build, the page shows the launches of the last kernels that did.
    if (!build?.ok)
      return holder === "link" && document.launches ? asLaunched(document, builds.get().kernels) : document;
    if (!(document.launches ?? ran?.setup)) return document;
    const runnable = { ...adaptDocument(document, build.kernels), ...ran?.setup };
    return holder === "link" ? runnable : { ...runnable, ...withLostLaunches(runnable, document, build.kernels) };
  }

  /** The draft as a document that stands by itself: with its device, and with the headers that it uses from disk. */
  async function pack(holder: Holder): Promise<Packed> {
    const { document: own, disk: onDisk } = drafts.current();
    const selected = devices.selected();
    // A compile-only target is no place for the document to run.
    const device = selected && compileOnlyName(selected.id) === undefined ? selected : undefined;
    const whole = { ...withSetup(own, holder), ...(device && { device: { ...own.device, ...hintFor(device) } }) };
    const document = holder === "link" ? asShown(whole, builds.get().kernels) : whole;
    if (!onDisk) return { document, headers: [], leftOut: [] };
    if (!disk.isReachable()) return { document, headers: [], leftOut: missingHeaders(document), isWithoutAgent: true };
    const packed = await connection.call("pack", { workspace: onDisk.id, document });
    const others = Object.keys(packed.document.files).filter((name) => name !== packed.document.main);
    return { ...packed, headers: others };
  }

  function warnOfLack(holder: Holder, { leftOut, isWithoutAgent }: Packed): void {
    if (leftOut.length === 0) return;
    const text = isWithoutAgent
      ? `The ${holder} lacks these headers, since no agent has this folder open. Start clplay on it, and try again.`
      : `The ${holder} lacks these headers, from outside the folders that clplay was started with. Name their folder with -I.`;
    messages.notify(text, { tone: "warning", items: leftOut });
  }

  return { pack, warnOfLack };
}
