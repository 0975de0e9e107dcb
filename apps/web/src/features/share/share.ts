import { badInput, encodeLink } from "@clplay/protocol";
import { commandFor } from "@clplay/source/command-line";
import { quoteWord } from "@clplay/source/options";
import { call } from "@/agent/connection.ts";
import { cancellable } from "@/agent/jobs.ts";
import { download } from "@/ui/download.ts";
import { notify } from "@/ui/notices.tsx";
import { runParams } from "../build/input.ts";
import { currentWork, mayBuild, updateWork, useWork } from "../work/store.ts";
import { portableDocument, tellOfHeaders } from "./portable.ts";

async function makeLink(): Promise<string> {
  const portable = await portableDocument("link");
  const link = await encodeLink(portable.document, location.origin);
  tellOfHeaders("link", portable);
  return link;
}

const copy = (text: string) =>
  navigator.clipboard.writeText(text).then(
    () => true,
    () => false,
  );

async function copyCommand(command: string): Promise<void> {
  if (!(await copy(command))) throw badInput("The browser did not allow the page to use the clipboard.");
  notify("The command is on the clipboard.");
}

export async function share(): Promise<void> {
  const { document } = currentWork();
  const link = await makeLink();
  if (currentWork().document === document) updateWork({ link: new URL(link).hash });
  const text = (await copy(link))
    ? "The link is on the clipboard and in the address bar."
    : "The link is in the address bar.";
  const action = { label: "Copy as a clplay line", run: () => copyCommand(`clplay ${quoteWord(link)}`) };
  const dismiss = notify(text, { action });
  // An edit, or another document, takes the link out of the address bar.
  const stop = useWork.subscribe(({ work }) => {
    if (work.document === document) return;
    dismiss();
    stop();
  });
}

export const copyAsCommand = async (verb: "build" | "run" | "tune") =>
  copyCommand(commandFor({ verb, link: await makeLink() }));

export async function exportAsC(): Promise<void> {
  if (!mayBuild(currentWork())) throw badInput("This document came from a link. Press Build before you export it.");
  const { name, text } = await cancellable((signal) => call("export", runParams(), { signal }));
  download(name, text);
}
