import { badInput, encodeLink } from "@clplay/protocol";
import { commandFor } from "@clplay/source/command-line";
import { quoteWord } from "@clplay/source/options";
import type { Connection } from "./connection.ts";
import type { Drafts } from "./drafts/current.ts";
import { mayBuild } from "./drafts/draft.ts";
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
  portable: Portable;
}

export function createSharing({ host, connection, jobs, messages, drafts, program, portable }: Needs) {
  async function makeLink(): Promise<string> {
    const packed = await portable.pack("link");
    const link = await encodeLink(packed.document, host.address().origin);
    portable.tellOfHeaders("link", packed);
    return link;
  }

  async function copyCommand(command: string): Promise<void> {
    if (!(await host.copy(command))) throw badInput("The browser did not allow the page to use the clipboard.");
    messages.notify("The command is on the clipboard.");
  }

  async function share(): Promise<void> {
    const { document } = drafts.current();
    const link = await makeLink();
    if (drafts.current().document === document) drafts.update({ link: new URL(link).hash });
    const text = (await host.copy(link))
      ? "The link is on the clipboard and in the address bar."
      : "The link is in the address bar.";
    const action = { label: "Copy as a clplay line", run: () => copyCommand(`clplay ${quoteWord(link)}`) };
    const dismiss = messages.notify(text, { action });
    // An edit, or another document, takes the link out of the address bar.
    const stop = drafts.subscribe(({ draft }) => {
      if (draft.document === document) return;
      dismiss();
      stop();
    });
  }

  const copyAsCommand = async (verb: "build" | "run" | "tune") =>
    copyCommand(commandFor({ verb, link: await makeLink() }));

  async function exportAsC(): Promise<void> {
    if (!mayBuild(drafts.current()))
      throw badInput("This document came from a link. Press Build before you export it.");
    const { name, text } = await jobs.cancellable((signal) =>
      connection.call("export", program.runParams(), { signal }),
    );
    host.download(name, text);
  }

  return { share, copyAsCommand, exportAsC };
}
