import { withoutOpaqueTypedefs } from "@clplay/experiment/struct-probe";
import { type ExportedCode, type SourceTree, sourceTree } from "@clplay/export/program";
import { badInput, type ClDocument, type Kernel, textFilesOf } from "@clplay/protocol";
import { folderOf, resolve } from "@clplay/protocol/paths";
import { VIRTUAL_ROOT } from "@clplay/source/includes";
import { type BuildOptions, optionsOf, parseOptions } from "@clplay/source/options";
import { isCSharpFile, unwrapped } from "@clplay/source/text";
import type { PreparedProgram } from "../build/prepared-program.ts";
import { includesOf, type Project } from "../project/includes.ts";

/** The document's options in the order of `optionsOf`, but with no platform chosen yet. */
function optionParts({ options = "", platformOptions = {}, defines, version, main, files }: ClDocument) {
  const limited = Object.entries(platformOptions).filter(([platform]) => platform.trim() !== "");
  return [
    parseOptions(options),
    ...limited.map(([platform, text]) => ({ ...parseOptions(text), platform })),
    optionsOf({ version, main, files, defines }),
  ] satisfies ExportedCode["options"];
}

/** Every header that some platform may reach: each has folders and defines of its own. */
function treeOf(project: Project, { device }: PreparedProgram, parts: BuildOptions[]): SourceTree {
  const { document, root = VIRTUAL_ROOT } = project;
  const platforms = ["", ...Object.keys(document.platformOptions ?? {})].map((key) => ({ platform: key, suffix: "" }));
  const graphs = [...platforms, device].map((platform) => includesOf(project, optionsOf(document, platform)));
  const computed = new Set(graphs.flatMap((graph) => [...graph.computed]));
  // A macro can name any of the document's files.
  const own = Object.entries(computed.size > 0 ? textFilesOf(document) : {}).map(
    ([name, text]) => [resolve(root, name), text] as const,
  );
  return sourceTree(
    resolve(root, document.main),
    {
      prelude: graphs[0]?.prelude,
      files: new Map(
        [...graphs.flatMap(({ files }) => [...files]), ...own].map(([path, text]) => [path, unwrapped(text)]),
      ),
      folders: [...new Set(graphs.flatMap(({ folders }) => folders))],
      computed,
    },
    parts.flatMap(({ defines }) => [...defines.values()]),
  );
}

/** What the exported program builds, and how. */
export function exportedCode(given: Project, program: PreparedProgram, kernels: Kernel[]): ExportedCode {
  const { code } = program.job;
  const parts = optionParts(given.document);
  if (code.kind === "spirv") throw badInput(`${program.file} is SPIR-V, which cannot be exported. Export its source.`);
  if (code.kind !== "source") return { program: { binary: code.bytes }, options: parts };
  const { main, files } = program.sources;
  const project = isCSharpFile(given.document.main) ? { document: { ...given.document, main, files } } : given;
  const { document, root = VIRTUAL_ROOT, includeFolders = [] } = project;
  const tree = treeOf(project, program, parts);
  const everywhere = new Set<string>();
  const options = parts.map((part: ExportedCode["options"][number], at) => {
    // The order of a build's search: the main file's folder, the options' folders, then the project's.
    const before = at === 0 ? [folderOf(resolve(root, document.main))] : [];
    const after = at === parts.length - 1 ? [...includeFolders, root] : [];
    const places = [...before, ...part.includeFolders, ...after].flatMap(
      (folder) => tree.folders.get(resolve(root, folder)) ?? [],
    );
    const fresh = [...new Set(places)].filter((place) => !everywhere.has(place));
    if (part.platform === undefined) for (const place of fresh) everywhere.add(place);
    return { ...part, includeFolders: fresh };
  });
  const texts = [...tree.files].map(([path, text]) => [path, withoutOpaqueTypedefs(text, kernels)] as const);
  return { program: { ...tree, files: new Map(texts) }, options };
}
