import { bestBinaries, hasBinaryExtension, isBinaryFile, recordName } from "@clplay/cl-core/binaries";
import {
  badInput,
  binaryRecordSchema,
  type ClDocument,
  checkDocument,
  DOCUMENT_VERSION,
  documentSchema,
  messageOf,
  parseDocument,
  toBase64,
} from "@clplay/protocol";
import { folderOf, resolve } from "@clplay/protocol/paths";
import {
  decodeSource,
  isCSharpFile,
  isDocumentFile,
  isKernelFile,
  isSourceFile,
  likelyMain,
  type TextFormat,
} from "@clplay/source/text";
import type { Arrival } from "../arrival.ts";
import type { Devices } from "../devices.ts";
import type { Autosave } from "../drafts/autosave.ts";
import type { Drafts } from "../drafts/current.ts";
import { newDraft } from "../drafts/draft.ts";
import type { Messages } from "../messages.ts";
import { bytesOf } from "./bytes.ts";

/** Files by their paths below the folder that was opened. */
export type Gathered = Map<string, File>;

const asData = async (file: File) => ({ base64: toBase64(await bytesOf(file)) });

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
  /** A document can name files by path only among those that were opened with it. */
  async function openDocument(name: string, file: File, gathered: Gathered) {
    const document = parseDocument(new TextDecoder().decode(await bytesOf(file)), name, documentSchema);
    for (const [key, entry] of Object.entries(document.files)) {
      if (typeof entry === "string" || entry.path === undefined) continue;
      const named = gathered.get(resolve(folderOf(name), entry.path));
      if (!named) throw badInput(`${name} needs ${entry.path}. Open the two together, or run \`clplay ${name}\`.`);
      document.files[key] = isSourceFile(key) ? decodeSource(await bytesOf(named), key).text : await asData(named);
    }
    await arrival.openForeign(checkDocument(document, name));
  }

  async function openSources(sources: [string, File][]) {
    const files: Record<string, string> = {};
    const formats: Record<string, TextFormat> = {};
    for (const [name, file] of sources) {
      try {
        ({ text: files[name], format: formats[name] } = decodeSource(await bytesOf(file), name));
      } catch (error) {
        messages.notify(messageOf(error), { tone: "error" });
      }
    }
    const main = likelyMain(files);
    if (main === undefined) return;
    const isOnlyNewHeaders = Object.keys(files).every(
      (name) =>
        isSourceFile(name) &&
        !isKernelFile(name) &&
        !isCSharpFile(name) &&
        !Object.hasOwn(drafts.document().files, name),
    );
    if (!isOnlyNewHeaders) return autosave.open(newDraft(documentFrom(main, files), { textFormats: formats }));
    drafts.edit(
      { files: { ...drafts.document().files, ...files } },
      { activeFile: main, textFormats: { ...drafts.current().textFormats, ...formats } },
    );
  }

  /** Of several, takes the one for the chosen device. */
  async function openBinary(binaries: [string, File][], gathered: Gathered) {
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
    await arrival.openForeign(
      documentFrom(chosen.name, {
        [chosen.name]: await asData(chosen.file),
        ...(chosen.text && { [recordName(chosen.name)]: chosen.text }),
      }),
    );
  }

  async function openFiles(gathered: Gathered): Promise<void> {
    const all = [...gathered];
    const [only] = all.length === 1 ? all : [];
    const sources = all.filter(([name]) => isSourceFile(name));
    const binaries = all.filter(([name]) => hasBinaryExtension(name) || gathered.has(recordName(name)));
    const [document, ...otherDocuments] = all.filter(([name]) =>
      only ? isDocumentFile(name) : /\.clplay\.json$/i.test(name),
    );
    if (document && otherDocuments.length > 0)
      messages.notify(
        `Of ${otherDocuments.length + 1} documents, ${document[0]} is opened. Drop another with its files to open that.`,
      );
    if (document) return openDocument(...document, gathered);
    if (sources.length > 0) return openSources(sources);
    if (binaries.length > 0) return openBinary(binaries, gathered);
    if (only && /\.(np[yz]|[ct]sv|png)$/i.test(only[0]))
      throw badInput(`${only[0]} is data. Give it to a buffer under Arguments, as its input.`);
    if (only) return isBinaryFile(only[0], await bytesOf(only[1])) ? openBinary(all, gathered) : openSources(all);
    if (all.length > 0) throw badInput("There is no OpenCL source, C# source, document or binary among those files.");
  }

  return { openFiles };
}
