import { dataFilesOf } from "@clplay/experiment/plan";
import { badInput, fileNameProblem, textFilesOf, toBase64 } from "@clplay/protocol";
import { isKernelFile } from "@clplay/source/text";
import type { Drafts } from "../drafts/current.ts";
import type { Host } from "../host.ts";
import type { Messages } from "../messages.ts";
import { bytesOf } from "./bytes.ts";

interface Needs {
  host: Host;
  messages: Messages;
  drafts: Drafts;
}

/** Changes to the document's list of files. None touches the disk. */
export function createFileEditor({ host, messages, drafts }: Needs) {
  function checkName(name: string) {
    const problem = Object.hasOwn(drafts.document().files, name)
      ? `there is a file ${name} already`
      : fileNameProblem(name);
    if (problem) throw badInput(`${problem.charAt(0).toUpperCase()}${problem.slice(1)}.`);
  }

  function add(name: string): void {
    checkName(name);
    drafts.edit({ files: { ...drafts.document().files, [name]: "" } }, { activeFile: name });
  }

  function rename(old: string, name: string): void {
    if (name === old) return;
    checkName(name);
    const { files, main } = drafts.document();
    const renamed = Object.entries(files).map(([key, file]) => [key === old ? name : key, file]);
    drafts.edit({ files: Object.fromEntries(renamed), main: main === old ? name : main }, { activeFile: name });
  }

  async function remove(name: string) {
    const body = "Its text is removed from this document. A file on disk is left as it is.";
    if (
      drafts.document().files[name] !== "" &&
      (await messages.ask(`Delete ${name}?`, body, ["Keep it", "Delete"])) !== "Delete"
    )
      return;
    const { [name]: _deleted, ...files } = drafts.document().files;
    const names = Object.keys(textFilesOf({ files }));
    const main =
      drafts.document().main === name ? (names.find(isKernelFile) ?? names[0] ?? "") : drafts.document().main;
    drafts.edit({ files, main }, { activeFile: main });
  }

  /** Every C# kernel is called Run, so the launches of one would pass for another's. Each keeps its own. */
  function chooseKernel(main: string): void {
    const { document, otherSetups } = drafts.current();
    const { [main]: setup, ...others } = otherSetups ?? {};
    const { buffers = {}, launches = [] } = document;
    drafts.edit(
      { main, launches: setup?.launches, buffers: setup?.buffers },
      { activeFile: main, otherSetups: { ...others, [document.main]: { buffers, launches } } },
    );
  }

  /** Adds a data file to the document, and returns its name there. Data that no buffer uses any more is dropped. */
  async function pickDataFile(): Promise<string | undefined> {
    const [file] = await host.pickFiles();
    if (!file) return undefined;
    const { files, main, buffers = {} } = drafts.document();
    const used = new Set([main, ...dataFilesOf(buffers)]);
    const kept = Object.fromEntries(
      Object.entries(files).filter(([name, content]) => typeof content === "string" || used.has(name)),
    );
    let name = file.name;
    for (let copy = 2; Object.hasOwn(files, name); copy++) name = `${copy}-${file.name}`;
    drafts.edit({ files: { ...kept, [name]: { base64: toBase64(await bytesOf(file)) } } });
    return name;
  }

  return { add, rename, remove, chooseKernel, pickDataFile };
}
