import { badInput, type Device, type ProgramParams } from "@clplay/protocol";
import { risksOf } from "@clplay/source/trust";
import type { Connection } from "./connection.ts";
import type { Devices } from "./devices.ts";
import { problemsOfReadData } from "./disk/data.ts";
import type { DiskSync } from "./disk/sync.ts";
import type { Drafts } from "./drafts/current.ts";
import { isTrusted, mayBuild } from "./drafts/draft.ts";
import type { Messages } from "./messages.ts";
import type { Preferences } from "./preferences.ts";
import { createSlice } from "./slice.ts";

interface Needs {
  connection: Connection;
  messages: Messages;
  drafts: Drafts;
  devices: Devices;
  disk: DiskSync;
  preferences: Preferences;
}

export type Program = ReturnType<typeof createProgram>;

/** What the compilers are given, and whether they may have it. */
export function createProgram({ connection, messages, drafts, devices, disk, preferences }: Needs) {
  /** Counts the changes to anything that a build depends on. An answer is shown as current only for the present count. */
  const slice = createSlice({ revision: 0 });
  const revision = () => slice.get().revision;

  function inputs(): unknown[] {
    const { id, document } = drafts.current();
    const { files, main, kernelClass, prelude, options, defines, platformOptions } = document;
    return [
      id,
      files,
      main,
      kernelClass,
      prelude,
      options,
      defines,
      platformOptions,
      devices.selected()?.id,
      disk.get().headerChanges,
    ];
  }

  let last = inputs();
  const update = () => {
    const before = last;
    last = inputs();
    if (last.some((input, at) => input !== before[at])) slice.set({ revision: revision() + 1 });
  };
  for (const source of [drafts, devices, disk]) source.subscribe(update);

  function runParams(device = devices.selected()): ProgramParams & { adapt: true; watch: boolean } {
    const { document, disk } = drafts.current();
    if (!device) throw badInput("There is no device to use.");
    return {
      device: device.id,
      document,
      workspace: disk?.id,
      trusted: isTrusted(drafts.current()),
      adapt: true,
      watch: preferences.get().watchesBounds,
    };
  }

  /** Leaves out data and launches, which can be large and which no compiler reads. */
  function buildParams(device?: Device, document = drafts.document()): ProgramParams {
    const { adapt: _adapt, watch: _watch, document: _document, ...params } = runParams(device);
    const { version, main, kernelClass, prelude, options, defines, platformOptions } = document;
    const files = Object.fromEntries(
      Object.entries(document.files).filter(([name, file]) => typeof file === "string" || name === main),
    );
    return { ...params, document: { version, main, kernelClass, prelude, files, options, defines, platformOptions } };
  }

  const mayCompile = () =>
    drafts.get().isLoaded && connection.isOpen() && mayBuild(drafts.current()) && devices.selected() !== undefined;

  /** By field, why its text was refused. A run would use another value than the one that the user sees there. */
  const refusals = new Map<string, string>();

  /** Call it for a press of Build or Run. False if the user thinks better of it, or a run's data is gone. */
  async function consentTo(action: "build" | "run"): Promise<boolean> {
    const [refusal] = refusals.values();
    if (action === "run" && refusal) throw badInput(refusal);
    const { id, consent, document } = drafts.current();
    const items = action === "run" ? problemsOfReadData(document, disk.get().dataProblems) : [];
    if (items.length > 0) {
      messages.notify("Nothing was run, since the data on disk cannot be read:", { tone: "error", items });
      return false;
    }
    if (consent === undefined) return true;
    // Until it is trusted its compilers get none of the user's files, so an edit that needs them brings the question.
    const risks = isTrusted(drafts.current()) ? [] : [...new Set(risksOf(document))];
    if (risks.length > 0) {
      const body = "It can do more than compile its own text, with your rights on this machine:";
      const choice = await messages.ask("Do you trust this document?", body, ["No", "Trust it"], risks);
      if (choice !== "Trust it" || drafts.current().id !== id) return false;
      drafts.update({ isConfirmed: true });
      // What was compiled without those files no longer holds.
      if (consent !== "none") slice.set({ revision: revision() + 1 });
    }
    if (consent !== "run" && consent !== action) drafts.update({ consent: action });
    return true;
  }

  return { ...slice, revision, runParams, buildParams, mayCompile, consentTo, refusals };
}
