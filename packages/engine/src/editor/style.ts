import { isInside, isReallyInside, readSource, statOf } from "@clplay/jobs/disk";
import { folderOf, resolve } from "@clplay/protocol/paths";
import type { EditorProgram } from "./program.ts";

/** The text of the nearest `.clang-format` within the editor's folder. */
export function styleFor(path: string, { folder: top, project }: EditorProgram): string | undefined {
  for (let folder = folderOf(path); isInside(top, folder); folder = folderOf(folder)) {
    const found = [".clang-format", "_clang-format"]
      .map((name) => resolve(folder, name))
      .find((style) => statOf(style) && (project.isTrusted || isReallyInside([top], style)));
    if (found) return readSource(found).text;
    if (folder === top) break;
  }
  return undefined;
}
