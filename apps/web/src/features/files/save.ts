import { fromBase64 } from "@clplay/protocol";
import { stemOf } from "@clplay/protocol/paths";
import { encodeSource, plainFormat } from "@clplay/source/text";
import { download } from "@/ui/download.ts";
import { reachesDisk, saveToDisk } from "../disk/sync.ts";
import { portableDocument, tellOfHeaders } from "../share/portable.ts";
import { currentWork } from "../work/store.ts";

export function downloadActiveFile(): void {
  const { document, activeFile, textFormats } = currentWork();
  const file = document.files[activeFile] ?? "";
  download(
    activeFile,
    typeof file === "string"
      ? encodeSource(file, textFormats?.[activeFile] ?? plainFormat)
      : fromBase64(file.base64 ?? ""),
  );
}

/** Writes back to disk what came from there, and downloads anything else. */
export const save = () => (currentWork().disk && reachesDisk() ? saveToDisk() : downloadActiveFile());

export async function saveAsDocument(): Promise<void> {
  const portable = await portableDocument("document");
  download(`${stemOf(portable.document.main)}.clplay.json`, `${JSON.stringify(portable.document, null, 2)}\n`);
  tellOfHeaders("document", portable);
}
