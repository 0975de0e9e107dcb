import { type Device, textFilesOf } from "@clplay/protocol";
import { resolve } from "@clplay/protocol/paths";
import { includeLines, VIRTUAL_ROOT } from "@clplay/source/includes";
import { definesForDriver, flagsForDriver, formatOptions, isKnownFlag, optionsOf } from "@clplay/source/options";
import { copiesOf } from "../project/copies.ts";
import { includesOf, type Project } from "../project/includes.ts";
import { linkTo, optionFor, spellingsOf } from "./include-links.ts";
import { keyed, type PreparedProgram } from "./prepared-program.ts";

/**
 * The driver reads copies of the headers, never the disk's own: then unsaved edits count everywhere, and the cache's key
 * is made from the very text that was compiled. Only an include that a macro names may go on to the real folders.
 */
export function prepareSource(project: Project, device: Device): PreparedProgram {
  const { document, root = VIRTUAL_ROOT } = project;
  const options = optionsOf(document, device);
  const graph = includesOf(project, options);
  const defines = definesForDriver(options);
  const isWrapped = defines.lines.length + graph.prelude.length > 0;
  const main = resolve(root, document.main);
  const isComputed = graph.computed.size > 0;
  const { files, realFolders, userName } = copiesOf(project, graph);
  const needsFiles = isWrapped || isComputed || graph.hasIncludes;
  const searched = [
    ...(needsFiles ? graph.folders : []).map((folder, at) => linkTo(folder, `inc${at}`, true, graph)),
    ...realFolders.map((folder, at) => linkTo(folder, `disk${at}`, false, graph)),
  ];
  const text = isWrapped
    ? `${defines.lines.join("\n")}\n${includeLines(main, [...graph.prelude, main])}`
    : (files.get(main) ?? "").replace(/^\uFEFF/, "");
  const words = [...flagsForDriver(options, device), ...defines.words, ...searched.map(optionFor)];
  const job = {
    code: { kind: "source", text } as const,
    options: words.join(" "),
    files: needsFiles ? [...files] : [],
    links: searched.map(({ link }) => link),
  };
  // A macro, or an option such as -include, can make the compiler read a file that the key knows nothing of.
  const isComplete = !isComputed && options.flags.every(isKnownFlag);
  return {
    file: document.main,
    device,
    project,
    job: keyed(device, document.main, job, isComplete),
    sources: {
      main: document.main,
      prelude: graph.prelude.map(userName),
      files: Object.fromEntries([...files].map(([path, content]) => [userName(path), content])),
      folders: Object.fromEntries(searched.flatMap(spellingsOf).map(([name, folder]) => [name, userName(folder)])),
      wrapped: isWrapped,
    },
    dependencies: [...graph.lookedAt],
    unused: Object.keys(isComplete ? textFilesOf(document) : {}).filter((name) => !files.has(resolve(root, name))),
    ...(defines.lines.length > 0 && {
      wrappedDefines: {
        options: formatOptions({ ...options, flags: [], includeFolders: [] }),
        lines: defines.lines.map((line) => line.trimEnd()),
      },
    }),
  };
}
