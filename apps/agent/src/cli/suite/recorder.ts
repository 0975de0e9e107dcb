import { dirname, join, relative } from "node:path";
import type { RunStore } from "@clplay/engine/results/store";
import type { Recording } from "@clplay/engine/suite/recording";
import { writeDataFile } from "@clplay/experiment/data-files";
import { readBytes, statOf } from "@clplay/jobs/disk";
import { badInput, fileNameProblem, type Tolerance } from "@clplay/protocol";
import { safeName, stemOf } from "@clplay/protocol/paths";
import { decodeText, encodeSource } from "@clplay/source/text";
import { type JsonChange, withJsonValues } from "../edit-json.ts";
import { Outputs } from "../outputs.ts";
import type { Runnable } from "./gather.ts";

/** A name that neither the document nor the disk has. Some file systems ignore the letter case. */
function freeName({ file, testCase }: Runnable, buffer: string, taken: string[]): string {
  const own = safeName([testCase?.name, buffer].filter(Boolean).join("-").toLowerCase()).replaceAll(".", "-");
  for (let copy = 1; ; copy++) {
    const name = `${safeName(stemOf(file)).replaceAll(".", "-")}-expected/${own}${copy > 1 ? `-${copy}` : ""}.npy`;
    const isTaken =
      taken.some((other) => other.toLowerCase() === name.toLowerCase()) || statOf(join(dirname(file), name));
    if (!isTaken && (copy > 1 || !fileNameProblem(name))) return name;
  }
}

/** Saves outputs as new files, and adds them to their documents as expectations. It replaces no file but the document. */
export function createRecorder(store: RunStore, tolerance?: Tolerance) {
  /** What this has made of each document so far. */
  const texts = new Map<string, string>();

  return async (test: Runnable, runId: string, recordings: Recording[]): Promise<string[]> => {
    const { file, testCase, input } = test;
    const bytes = readBytes(file);
    const { text, format } = decodeText(bytes, file);
    const known = texts.get(file) ?? ("documentFile" in input.project ? input.project.documentFile?.text : undefined);
    if (text !== known) throw badInput(`${file} has changed since the suite started, so nothing was recorded.`);

    const owner = testCase ? ["cases", input.project.document.cases?.indexOf(testCase) ?? 0] : [];
    const taken = Object.keys(JSON.parse(text).files);
    const edits: JsonChange[] = [];
    const added = (buffer: string) => {
      const name = freeName(test, buffer, taken);
      taken.push(name);
      edits.push(
        { path: ["files", name], value: { path: name } },
        { path: [...owner, "buffers", buffer, "expect"], value: { file: name, ...tolerance } },
      );
      return join(dirname(file), name);
    };
    const data = recordings.map(({ buffer, path }) => ({
      path: path === undefined ? added(buffer) : relative(".", path),
      content: writeDataFile("npy", store.buffer(runId, buffer), (first, count) =>
        store.read({ runId, buffer, first, count }),
      ),
      isOwn: () => false,
    }));
    const edited = withJsonValues(text, edits, file, "nothing was recorded");
    const document = { path: file, content: encodeSource(edited, format), isOwn: (old: Buffer) => old.equals(bytes) };
    await new Outputs(() => []).write(...data, ...(edits.length > 0 ? [document] : []));
    texts.set(file, edited);
    return data.map(({ path }) => path);
  };
}
