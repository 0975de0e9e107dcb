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
import { pickFiles } from "@/ui/download.ts";
import { notify } from "@/ui/notices.tsx";
import { selectedDevice } from "../devices/store.ts";
import { openForeign } from "../work/arrive.ts";
import { openWork } from "../work/autosave.ts";
import { currentDocument, currentWork, editDocument } from "../work/store.ts";
import { newWork } from "../work/work.ts";
import { bytesOf, fromPicker, type Gathered } from "./gather.ts";

const asData = async (file: File) => ({ base64: toBase64(await bytesOf(file)) });

/** A document can name files by path only among those that were opened with it. */
async function openDocument(name: string, file: File, gathered: Gathered) {
  const document = parseDocument(new TextDecoder().decode(await bytesOf(file)), name, documentSchema);
  for (const [key, entry] of Object.entries(document.files)) {
    if (typeof entry === "string" || entry.path === undefined) continue;
    const named = gathered.get(resolve(folderOf(name), entry.path));
    if (!named) throw badInput(`${name} needs ${entry.path}. Open the two together, or run \`clplay ${name}\`.`);
    document.files[key] = isSourceFile(key) ? decodeSource(await bytesOf(named), key).text : await asData(named);
  }
  await openForeign(checkDocument(document, name));
}

const documentFrom = (main: string, files: ClDocument["files"]) =>
  checkDocument({ version: DOCUMENT_VERSION, main, files }, main);

async function openSources(sources: [string, File][]) {
  const files: Record<string, string> = {};
  const formats: Record<string, TextFormat> = {};
  for (const [name, file] of sources) {
    try {
      ({ text: files[name], format: formats[name] } = decodeSource(await bytesOf(file), name));
    } catch (error) {
      notify(messageOf(error), { tone: "error" });
    }
  }
  const main = likelyMain(files);
  if (main === undefined) return;
  const isOnlyNewHeaders = Object.keys(files).every(
    (name) =>
      isSourceFile(name) && !isKernelFile(name) && !isCSharpFile(name) && !Object.hasOwn(currentDocument().files, name),
  );
  if (!isOnlyNewHeaders) return openWork(newWork(documentFrom(main, files), { textFormats: formats }));
  editDocument(
    { files: { ...currentDocument().files, ...files } },
    { activeFile: main, textFormats: { ...currentWork().textFormats, ...formats } },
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
  const device = selectedDevice();
  const best = candidates.length > 1 && device ? bestBinaries(candidates, device)[0] : candidates[0];
  const chosen = candidates.find((candidate) => candidate === best);
  if (!chosen)
    throw badInput(`None of these binaries is for ${device?.name}: ${binaries.map(([name]) => name).join(", ")}`);
  // A driver can run a binary's code while loading it, so it waits for Build as a link does.
  await openForeign(
    documentFrom(chosen.name, {
      [chosen.name]: await asData(chosen.file),
      ...(chosen.text && { [recordName(chosen.name)]: chosen.text }),
    }),
  );
}

export async function openFiles(gathered: Gathered): Promise<void> {
  const all = [...gathered];
  const [only] = all.length === 1 ? all : [];
  const sources = all.filter(([name]) => isSourceFile(name));
  const binaries = all.filter(([name]) => hasBinaryExtension(name) || gathered.has(recordName(name)));
  const [document, ...otherDocuments] = all.filter(([name]) =>
    only ? isDocumentFile(name) : /\.clplay\.json$/i.test(name),
  );
  if (document && otherDocuments.length > 0)
    notify(
      `Of ${otherDocuments.length + 1} documents, ${document[0]} is opened. Drop another with its files to open that.`,
    );
  if (document) return openDocument(...document, gathered);
  if (sources.length > 0) return openSources(sources);
  if (binaries.length > 0) return openBinary(binaries, gathered);
  if (only && /\.(npy|csv|png)$/i.test(only[0]))
    throw badInput(`${only[0]} is data. Give it to a buffer under Arguments, as its input.`);
  if (only) return isBinaryFile(only[0], await bytesOf(only[1])) ? openBinary(all, gathered) : openSources(all);
  if (all.length > 0) throw badInput("There is no OpenCL source, C# source, document or binary among those files.");
}

export const pickAndOpen = async (folder = false) =>
  openFiles(fromPicker(await pickFiles({ multiple: true, webkitdirectory: folder })));
