import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { sha256 } from "@clplay/engine/build/prepared-program";
import { type DiskProject, loadProject, type Warn, walkFolder } from "@clplay/engine/project/load";
import { embedded, headersOf, withDataPaths } from "@clplay/engine/project/pack";
import { fileError, isInside, isReallyInside, nameWithin, readSource, statOf } from "@clplay/jobs/disk";
import {
  type ClDocument,
  ClplayError,
  checkDocument,
  type EventsOf,
  type Listeners,
  type Opening,
  type ParamsOf,
} from "@clplay/protocol";
import { baseName, folderOf, resolve } from "@clplay/protocol/paths";
import { encodeSource, encodingProblem, isCSharpFile, isSkipped, isSourceFile, plainFormat } from "@clplay/source/text";
import { realTarget, replaceFile } from "./replace-file.ts";
import { inTurn } from "./take-turns.ts";
import { type Watched, watchFiles } from "./watch.ts";
import { watchData } from "./watch-data.ts";

/** The same after a restart, so that a page finds its way back to its files. */
export const workspaceId = (path: string) => sha256(path).slice(0, 16);

/** A file, a document or a folder that the user named on the command line, and all that the page may do to it. */
export class Workspace {
  readonly id: string;
  private project: DiskProject;
  /** The page may read and write these, by their names in the document. */
  private readonly paths = new Map<string, string>();
  private readonly headers: Watched["headers"];

  constructor(
    private readonly path: string,
    private readonly includeFolders: string[],
    warn?: Warn,
    /** The workspace that this one replaces. Tabs that watch it must still hear of new headers. */
    earlier?: Workspace,
    private readonly prelude?: string[],
  ) {
    this.headers = earlier?.headers ?? { paths: [], watchers: new Set() };
    this.id = workspaceId(path);
    this.project = this.load(warn);
    this.open(this.project);
  }

  get name(): string {
    return baseName(this.path);
  }

  /** Reads it from disk. */
  open(project = this.load()): Omit<Opening, "id"> {
    const document = embedded(project);
    Object.assign(document.files, this.admit(project));
    this.project = project;
    const { paths, documentFile } = project;
    const workspace = { id: this.id, path: this.path, files: [...paths.keys()], documentFile };
    return { name: this.name, document: checkDocument(document, this.name), fromLink: false, workspace };
  }

  projectFor(document: ClDocument): DiskProject {
    return { ...this.project, document: withDataPaths(this.project, document) };
  }

  /** Takes note of what the latest build read from disk, so that a change to it is reported. */
  dependOn(paths: string[]): void {
    this.headers.paths = paths;
    for (const update of this.headers.watchers) update();
  }

  watch(
    { files, others, data }: ParamsOf<"watch">,
    on: Listeners<EventsOf<"watch">>,
    signal: AbortSignal,
  ): Promise<never> {
    const named = new Map(files.filter((name) => this.mayTouch(name)).map((name) => [this.pathOf(name), name]));
    const stopData =
      data && this.project.documentFile ? watchData(this.project, (event) => on.data?.(event)) : undefined;
    const survey = others ? () => this.survey() : undefined;
    return watchFiles({ named, headers: this.headers, survey }, on, signal).finally(stopData);
  }

  async save({ name, text, expected, keepEncoding }: ParamsOf<"save">): Promise<void> {
    if (!this.mayTouch(name) && !this.survey().paths.has(name))
      throw new ClplayError("invalidParams", `${name} was not named on the command line, so the page cannot write it.`);
    const path = this.pathOf(name);
    try {
      if (expected === null) mkdirSync(folderOf(path), { recursive: true });
      const changed = new ClplayError("conflict", `${name} has changed on disk.`);
      if (!statOf(folderOf(path))) throw changed;
      await inTurn(dirname(realTarget(path)), () => {
        const { text: onDisk = null, format = plainFormat } = statOf(path) ? readSource(path) : {};
        if (onDisk === text) return;
        if (onDisk !== expected) throw changed;
        const problem = keepEncoding && encodingProblem(name, text, format);
        if (problem) throw new ClplayError("invalidParams", problem, "encoding");
        replaceFile(path, encodeSource(text, format));
      });
      this.paths.set(name, path);
    } catch (error) {
      throw fileError(error, "save", name);
    }
  }

  /** Lets the page touch a project's files. A source's headers in its own folder come along, and are returned. */
  private admit(project: DiskProject): Record<string, string> {
    const { root, documentFile, paths } = project;
    const headers: Record<string, string> = {};
    for (const [path, text] of documentFile ? [] : headersOf(project).headers) {
      if (!isInside(root, path)) continue;
      headers[nameWithin(root, path)] = text;
      paths.set(nameWithin(root, path), path);
    }
    for (const [name, path] of paths) this.paths.set(name, path);
    if (documentFile) this.paths.set(documentFile.name, this.path);
    return headers;
  }

  /** What opening it now would bring. A document names its files itself. */
  private survey(): { paths: Map<string, string>; folders: string[] } {
    const { root, isFolder, documentFile } = this.project;
    const found = { paths: new Map<string, string>(), folders: [root] };
    if (documentFile) return { ...found, folders: [] };
    try {
      if (isFolder || isCSharpFile(this.path))
        found.folders = walkFolder(root, () => false).folders.map((folder) => resolve(root, folder));
      const project = this.load();
      this.admit(project);
      found.paths = project.paths;
    } catch {
      // It is gone or has no sources just now, which the client hears of its own files.
    }
    return found;
  }

  private load(warn?: Warn): DiskProject {
    return loadProject(this.path, this.includeFolders, warn, this.prelude);
  }

  private pathOf(name: string): string {
    return this.paths.get(name) ?? resolve(this.project.root, name);
  }

  /** Beyond what was opened: any source in a named folder, and a new source beside a named file. */
  private mayTouch(name: string): boolean {
    if (this.paths.has(name)) return true;
    const { root, isFolder } = this.project;
    let existing = this.pathOf(name);
    if (!isSourceFile(name) || isSkipped(name) || (!isFolder && statOf(existing))) return false;
    while (!statOf(existing)) existing = folderOf(existing);
    return isReallyInside([root], existing);
  }
}
