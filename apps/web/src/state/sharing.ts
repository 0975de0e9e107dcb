import { leavesOpen, setupOf } from "@clplay/experiment/plan";
import {
  badInput,
  type ClDocument,
  encodeLink,
  formatBytes,
  fromBase64,
  type HostLanguage,
  placeOf,
  unknownFieldNames,
} from "@clplay/protocol";
import { commandFor } from "@clplay/source/command-line";
import { quoteWord } from "@clplay/source/options";
import type { Builds } from "./builds.ts";
import type { Connection } from "./connection.ts";
import type { Drafts } from "./drafts/current.ts";
import type { Host } from "./host.ts";
import type { Jobs } from "./jobs.ts";
import type { Messages } from "./messages.ts";
import type { Portable } from "./portable.ts";
import type { Program } from "./program.ts";

interface Needs {
  host: Host;
  connection: Connection;
  jobs: Jobs;
  messages: Messages;
  drafts: Drafts;
  program: Program;
  builds: Builds;
  portable: Portable;
}

function contentsOf(document: ClDocument) {
  const { files, options, defines = {}, platformOptions = {}, launches = [], tune, cases, device, capture } = document;
  const unknown = unknownFieldNames(document);
  const settings = [
    (options || Object.keys({ ...defines, ...platformOptions }).length > 0) && "build options",
    launches.length > 0 && "launches and their inputs",
    tune && "the sweep",
    cases && "test cases with their inputs",
    device && "the device's name",
    capture?.log && "the application's build log",
  ].filter(Boolean);
  return [
    ...Object.entries(files).map(([name, file]) =>
      typeof file === "string" ? name : `${name} (data, ${formatBytes(fromBase64(file.base64 ?? "").length)})`,
    ),
    ...(settings.length > 0 ? [settings.join(", ")] : []),
    ...(unknown.length > 0 ? [`fields that the page does not show: ${unknown.join(", ")}`] : []),
  ];
}

export function createSharing({ host, connection, jobs, messages, drafts, program, builds, portable }: Needs) {
  async function makeLink(): Promise<{ link: string; items: string[] }> {
    const packed = await portable.pack("link");
    const link = await encodeLink(packed.document, host.address().origin);
    portable.warnOfLack("link", packed);
    return { link, items: contentsOf(packed.document) };
  }

  async function copyCommand(command: string, items: string[]): Promise<void> {
    if (!(await host.copy(command))) throw badInput("The browser did not allow the page to use the clipboard.");
    messages.notify("The command is on the clipboard. Its link holds:", { tone: "info", items });
  }

  async function share(): Promise<void> {
    const { document } = drafts.current();
    const { link, items } = await makeLink();
    if (drafts.current().document === document) drafts.update({ link: new URL(link).hash });
    const text = (await host.copy(link))
      ? "The link is on the clipboard and in the address bar."
      : "The link is in the address bar.";
    const action = { label: "Copy as a clplay line", run: () => copyCommand(`clplay ${quoteWord(link)}`, items) };
    const dismiss = messages.notify(`${text} It holds:`, { action, items });
    // An edit, or another document, takes the link out of the address bar.
    const stop = drafts.subscribe(({ draft }) => {
      if (draft.document === document) return;
      dismiss();
      stop();
    });
  }

  async function copyAsCommand(verb: "build" | "run" | "tune"): Promise<void> {
    const { link, items } = await makeLink();
    await copyCommand(commandFor({ verb, link }), items);
  }

  async function exportAs(to: HostLanguage): Promise<void> {
    const { consent = "run", document } = drafts.current();
    const params = program.runParams();
    // Proposals are fitted by running the kernels.
    const needed = params.watch && leavesOpen(setupOf(document), builds.get().kernels) ? "Run" : "Build";
    if (consent === "none" || (consent === "build" && needed === "Run"))
      throw badInput(`This document came from a link. Press ${needed} before you export it.`);
    const { name, text, bytes, diagnostics } = await jobs.cancellable((signal) =>
      connection.call("export", { ...params, to, archive: true, watch: params.watch && consent === "run" }, { signal }),
    );
    host.download(bytes ? `${name}.zip` : name, bytes ?? text);
    const items = diagnostics?.map((told) => [placeOf(told), told.message].filter(Boolean).join(": "));
    if (items) messages.notify(`${name} has the arguments that a run would have:`, { tone: "info", items });
  }

  return { share, copyAsCommand, exportAs };
}
