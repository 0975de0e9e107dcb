import { isInside } from "@clplay/jobs/disk";
import { folderOf, relative, stemOf } from "@clplay/protocol/paths";
import { isCSharpFile, isKernelFile } from "@clplay/source/text";
import { fileAt, folderAround } from "./files.ts";
import { FolderIndex, type StoredDocument } from "./folder-index.ts";
import { EditorProgram, type EditorState, type Origin } from "./program.ts";
import { pathIn } from "./settings.ts";

const mainOf = ({ document, paths }: StoredDocument) => {
  const path = paths.get(document?.main ?? "");
  return path && fileAt(path);
};

/** Finds the programs that a file is a part of. */
export class Programs {
  private indices: { folder: string; index: FolderIndex }[] = [];

  constructor(private readonly state: EditorState) {}

  /** For when files may have come, gone or changed on disk. */
  forgetDisk(): void {
    this.indices = [];
  }

  indexFor(path: string): FolderIndex {
    const folder = folderAround(path, this.state.folders);
    const known = this.indices.find((one) => one.folder === folder && isInside(one.index.top, path));
    if (known) return known.index;
    const index = FolderIndex.around(path, folder);
    this.indices.push({ folder, index });
    return index;
  }

  /**
   * The likeliest first: documents, then the sources that nothing includes, then the file itself. `others` are programs
   * that may use it from another folder.
   */
  *with(path: string, others: Origin[]): Generator<EditorProgram> {
    const { open, settings, folders } = this.state;
    const [file, index] = [fileAt(path), this.indexFor(path)];
    const isSource = (one: string) => isKernelFile(one) || !!open.get(fileAt(one))?.isOpenCl;
    const prelude = (settings.prelude ?? []).map((one) => pathIn(folderAround(path, folders), one));
    const direct = index.includersOf(path, open);
    const isInPrelude = [path, ...direct].some((one) => prelude.includes(one));
    const includers = isInPrelude ? index.sources.filter((one) => !prelude.includes(one)) : direct;
    const related = new Set([file, ...includers.map(fileAt)]);
    const distance = (one: string) => relative(folderOf(path), one).split("/").length;

    const rankOf = (stored: StoredDocument) =>
      (mainOf(stored) === file ? 0 : 2000) + (stemOf(stored.path) === stemOf(path) ? 0 : 1000) + distance(stored.path);
    const documents = index.documents
      .filter(({ document }) => document && !isCSharpFile(document.main))
      .filter(({ paths }) => [...paths.values()].some((one) => related.has(fileAt(one))))
      .sort((a, b) => rankOf(a) - rankOf(b));
    const named = new Set(documents.map(mainOf));
    const placeOf = (one: string) => (open.has(fileAt(one)) ? 0 : 1000) + distance(one);
    const sources = includers.filter(isSource).sort((a, b) => placeOf(a) - placeOf(b));

    function* origins(): Generator<Origin> {
      yield* documents;
      yield* others.filter((origin) => !isInside(index.top, origin.path));
      const last: Origin[] = [];
      for (const source of sources) {
        if (named.has(fileAt(source))) continue;
        if (index.includersOf(source, open).some(isSource)) last.push({ path: source });
        else yield { path: source };
      }
      yield* last;
      if (isSource(path)) yield { path };
    }
    const seen = new Set<string>();
    for (const origin of origins()) {
      // A source that another includes is no program by itself.
      if (seen.has(fileAt(origin.path))) continue;
      const program = new EditorProgram(origin, this.state);
      if (!program.survey.files.has(file)) continue;
      for (const one of [fileAt(origin.path), ...program.survey.files.keys()]) seen.add(one);
      yield program;
    }
  }

  /** A document that cannot be read may be the one that was meant for a source. */
  problemsFor(path: string): string[] {
    const isMeant = (stored: StoredDocument) =>
      folderOf(stored.path) === folderOf(path) && stemOf(stored.path) === stemOf(path);
    return this.indexFor(path).documents.flatMap((stored) => (isMeant(stored) && stored.problem) || []);
  }
}
