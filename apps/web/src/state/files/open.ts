import { bestBinaries, hasBinaryExtension, isBinaryFile, recordName } from "@clplay/cl-core/binaries";
import {
  badInput,
  binaryRecordSchema,
  type ClDocument,
  checkDocument,
  DOCUMENT_VERSION,
  textFilesOf,
} from "@clplay/protocol";
import { resolve } from "@clplay/protocol/paths";
import { includedBy } from "@clplay/source/includes";
import { isCSharpFile, isDocumentFile, isKernelFile, isSourceFile, likelyMain } from "@clplay/source/text";
import type { Arrival } from "../arrival.ts";
import type { Devices } from "../devices.ts";
import type { Autosave } from "../drafts/autosave.ts";
import type { Drafts } from "../drafts/current.ts";
import { newDraft } from "../drafts/draft.ts";
import type { Messages } from "../messages.ts";
import { describeFiles } from "../portable.ts";
import { asData, bytesOf } from "./bytes.ts";
import { readDocument } from "./read-document.ts";
import { readTexts, type Texts } from "./read-texts.ts";

export interface Gathered {
  /** By their paths below the folder, if one was opened. */
  files: Map<string, File>;
  folder?: string;
  /** Hidden files and the like, which were not looked into. */
  skipped: string[];
}

/** The files that were opened, and why some others could not be. */
type Outcome = { used: string[]; problems?: Texts["problems"] };

const isProgram = (name: string) => isKernelFile(name) || isCSharpFile(name);

const documentFrom = (main: string, files: ClDocument["files"]) =>
  checkDocument({ version: DOCUMENT_VERSION, main, files }, main);

interface Needs {
  messages: Messages;
  drafts: Drafts;
  autosave: Autosave;
  devices: Devices;
  arrival: Arrival;
}

/** Opens files that were picked or dropped. */
export function createOpener({ messages, drafts, autosave, devices, arrival }: Needs) {
  async function openSources({ files, folder }: Gathered, names: string[]): Promise<Outcome> {
    const { texts, formats, problems } = await readTexts(files, names);
    const main = likelyMain(texts);
    if (main) await autosave.open(newDraft(documentFrom(main, texts), { textFormats: formats, origin: folder }));
    return { used: Object.keys(texts), problems };
  }

  /** A newer copy takes the place of its header, also where that lies in a folder. */
  async function addHeaders({ files, folder = "" }: Gathered, names: string[]): Promise<Outcome> {
    const { texts, formats, problems } = await readTexts(files, names);
    const { document, textFormats } = drafts.current();
    const present = textFilesOf(document);
    function placeOf(name: string): string {
      const path = resolve(folder, name);
      const [only, another] = Object.keys(present).filter((other) => other.endsWith(`/${path}`));
      return only && !another && !Object.hasOwn(present, path) ? only : path;
    }
    const placed = <Value>(record: Record<string, Value>) =>
      Object.fromEntries(Object.entries(record).map(([name, value]) => [placeOf(name), value]));
    const headers = placed(texts);
    const [activeFile] = Object.keys(headers);
    if (activeFile !== undefined)
      drafts.edit(
        { files: { ...document.files, ...headers } },
        { activeFile, textFormats: { ...textFormats, ...placed(formats) } },
      );
    const replaced = Object.keys(headers).filter((name) => present[name] && present[name] !== headers[name]);
    if (replaced.length > 0)
      messages.notify(`Replaced ${describeFiles(replaced)}. The old text is under File, Earlier versions.`);
    return { used: Object.keys(texts), problems };
  }

  /** Of several, takes the one for the chosen device. Its sources tell what it does not. */
  async function openBinary(
    binaries: [string, File][],
    gathered: Gathered["files"],
    sources: string[] = [],
  ): Promise<Outcome> {
    const { texts, problems } = await readTexts(gathered, sources);
    const candidates = await Promise.all(
      binaries.map(async ([name, file]) => {
        const text = await gathered.get(recordName(name))?.text();
        const record = await new Response(text).json().then(
          (value) => binaryRecordSchema.safeParse(value).data,
          () => undefined,
        );
        return { name, file, text: record && text, record };
      }),
    );
    const device = devices.selected();
    const best = candidates.length > 1 && device ? bestBinaries(candidates, device)[0] : candidates[0];
    const chosen = candidates.find((candidate) => candidate === best);
    if (!chosen)
      throw badInput(`None of these binaries is for ${device?.name}: ${binaries.map(([name]) => name).join(", ")}`);
    // A driver can run a binary's code while loading it, so it waits for Build as a link does.
    await arrival.openForeign({
      ...documentFrom(chosen.name, {
        [chosen.name]: await asData(chosen.file),
        ...(chosen.text && { [recordName(chosen.name)]: chosen.text }),
        ...texts,
      }),
      ...chosen.record?.setup,
    });
    return { used: [chosen.name, recordName(chosen.name), ...Object.keys(texts)], problems };
  }

  /** A document is opened if it shows the sources beside it. An old one, which does not, is only offered. */
  async function openDocument(name: string, file: File, { files }: Gathered, sources: string[]) {
    const reading = readDocument(name, file, files);
    const open = async () => arrival.openForeign((await reading).document);
    const shown = (await reading.catch(() => undefined))?.used ?? [];
    if (sources.some(isProgram) && !sources.every((source) => shown.includes(source))) {
      messages.notify(`The sources are opened, and not ${name}, which does not hold them all as they are.`, {
        action: { label: "Open the document", run: open },
      });
      return undefined;
    }
    await open();
    return { used: shown };
  }

  async function openByKind(gathered: Gathered): Promise<Outcome> {
    const { files, folder = "" } = gathered;
    const [all, names] = [[...files], [...files.keys()]];
    const [only] = all.length === 1 ? all : [];
    const sources = names.filter(isSourceFile);
    const document = all.find(([name]) => (only ? isDocumentFile(name) : /\.clplay\.json$/i.test(name)));
    const opened = document && (await openDocument(...document, gathered, sources));
    if (opened) return opened;
    const binaries = all.filter(([name]) => hasBinaryExtension(name) || files.has(recordName(name)));
    if (sources.some(isProgram)) {
      // A folder's binaries are what was built from it, and its sources are what is meant.
      if (!folder && binaries.length > 0) return openBinary(binaries, files, sources);
      const { used, problems } = await openSources(gathered, sources);
      return { used: document ? [...used, document[0]] : used, problems };
    }
    const isIncluded = includedBy(Object.values(textFilesOf(drafts.document())));
    const headers = names.filter((name) => isSourceFile(name) || isIncluded(resolve(folder, name)));
    if (headers.length > 0) return addHeaders(gathered, headers);
    if (binaries.length > 0) return openBinary(binaries, files);
    if (only && /\.(np[yz]|[ct]sv|png)$/i.test(only[0]))
      throw badInput(`${only[0]} is data. Give it to a buffer under Arguments, as its input.`);
    if (only)
      return isBinaryFile(only[0], await bytesOf(only[1])) ? openBinary(all, files) : openSources(gathered, names);
    throw badInput(
      `There is no OpenCL source, C# source, document or binary ${folder ? `in ${folder}` : "among those files"}.`,
    );
  }

  async function openFiles(gathered: Gathered): Promise<void> {
    const { files, folder, skipped } = gathered;
    if (files.size + skipped.length === 0 && folder === undefined) return;
    const { used, problems } = await openByKind(gathered);
    const opened = new Set(used);
    const left = [...files.keys()].filter((name) => !opened.has(name));
    const items = [...left.map((name) => problems?.get(name) ?? name), ...skipped];
    if (items.length > 0) messages.notify("Not opened:", { tone: problems?.size ? "error" : "info", items });
  }

  return { openFiles };
}
