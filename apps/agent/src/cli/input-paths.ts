import { recordName } from "@clplay/cl-core/binaries";
import { includesOf } from "@clplay/engine/project/includes";
import { absolutePath } from "@clplay/jobs/disk";
import type { ClDocument } from "@clplay/protocol";
import { folderOf } from "@clplay/protocol/paths";
import { type BuildOptions, optionsOf } from "@clplay/source/options";
import { isCSharpFile } from "@clplay/source/text";
import type { Input } from "./input.ts";

/** Where a macro names a header, any file that the text or a define mentions may be it. */
function addHeaders({ project }: Input, options: BuildOptions, paths: Set<string>): void {
  const graph = includesOf(project, options, (path) => paths.add(path));
  if (graph.computed.size === 0) return;
  const { defines, tune, options: text, platformOptions } = project.document;
  const texts = [...graph.files.values(), JSON.stringify([defines, tune, text, platformOptions])];
  const names = new Set(
    texts.flatMap((each) => each.match(/[\w./-]+/g) ?? []).filter((word) => /\.[a-z]+$/i.test(word)),
  );
  for (const folder of new Set([...graph.folders, ...[...graph.files.keys()].map(folderOf)]))
    for (const name of names) paths.add(absolutePath(folder, name));
}

/** Every source, header, binary and document that the inputs' builds read or look for, on any platform. */
export function sourcePathsOf(inputs: Input[]): Set<string> {
  const paths = new Set<string>();
  // The kernels of a C# folder share one list of files.
  for (const files of new Set(inputs.map(({ project }) => ("paths" in project ? project.paths : undefined))))
    for (const path of files?.values() ?? []) paths.add(path);
  for (const input of new Set(inputs)) {
    const { document } = input.project;
    const main = document.files[document.main];
    paths.add(absolutePath(input.label));
    if (typeof main !== "string" && main?.path) paths.add(main.path).add(recordName(main.path));
    if (typeof main !== "string" || isCSharpFile(document.main)) continue;
    const platforms = Object.keys(document.platformOptions ?? {}).map((platform) => ({ platform, suffix: "" }));
    for (const platform of [undefined, ...platforms]) {
      try {
        addHeaders(input, optionsOf(document, platform), paths);
      } catch {
        // The build meets the same fault, and reports it.
      }
    }
  }
  return paths;
}

/** The files that a document names by path, but for those with the given names. */
export const namedPathsOf = ({ files }: ClDocument, except: string[] = []) =>
  Object.entries(files).flatMap(([name, file]) =>
    typeof file === "string" || file.path === undefined || except.includes(name) ? [] : [file.path],
  );
