import type { Diagnostic } from "@clplay/protocol";
import { create } from "zustand";
import { notify } from "@/ui/notices.tsx";
import { currentDocument, updateWork } from "../work/store.ts";

type Place = Pick<Diagnostic, "file" | "line" | "column">;

/** The place that the editor is to go to once it shows that file. */
export const useWantedPlace = create<{ place?: Place }>(() => ({}));

export function reveal({ file, line, column }: Place) {
  if (file === undefined) return;
  if (!Object.hasOwn(currentDocument().files, file))
    return notify(`${file} is on disk, and is not among this document's files.`);
  updateWork({ activeFile: file });
  useWantedPlace.setState({ place: { file, line, column } });
}
