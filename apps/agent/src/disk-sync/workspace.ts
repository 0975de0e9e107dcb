import { mkdirSync } from "node:fs";
import { sha256 } from "@clplay/engine/build/prepared-program";
import { type DiskProject, loadProject, type Warn } from "@clplay/engine/project/load";
import { embedded, headersOf } from "@clplay/engine/project/pack";
import { FileWatcher } from "@clplay/engine/project/watch";
import { untilAborted } from "@clplay/engine/promises";
import {
  fileError,
  isInside,
  isReallyInside,
  nameWithin,
  readSource,
  readSourceIfThere,
  statOf,
} from "@clplay/jobs/disk";
import {
  type ClDocument,
  ClplayError,
  checkDocument,
  type EventsOf,
  type Listeners,
  type Opening,
} from "@clplay/protocol";
import { baseName, folderOf, resolve } from "@clplay/protocol/paths";
import { encodeSource, isSkipped, isSourceFile, plainFormat } from "@clplay/source/text";
import { replaceFile } from "./replace-file.ts";

/** The same after a restart, so that a page finds its way back to its files. */
export const workspaceId = (path: string) => sha256(path).slice(0, 16);

/** A file, a document or a folder that the user named on the command line, and all that the page may do to it. */
export class Workspace {
  readonly id: string;
  private project: DiskProject;
  /** The page may read and write these, by their names in the document. */
  private readonly paths = new Map<string, string>();
  private readonly headers: { paths: string[]; watchers: Set<() => void> };

  constructor(
    private readonly path: string,
    private readonly includeFolders: string[],
    warn?: Warn,
    /** The workspace that this one replaces. Tabs that watch it must still hear of new headers. */
    earlier?: Workspace,
  ) {
    this.headers = earlier?.headers ?? { paths: [], watchers: new Set() };
    this.id = workspaceId(path);
    this.project = loadProject(path, includeFolders, warn);
    this.open(this.project);
  }

  get name(): string {
    return baseName(this.path);
  }

  /** Reads it from disk. A source's headers in its own folder come along. */
  open(project = loadProject(this.path, this.includeFolders)): Omit<Opening, "id"> {
    const { root, documentFile, paths } = project;
    const document = embedded(project);
    for (const [path, text] of documentFile ? [] : headersOf(project).headers) {
      if (!isInside(root, path)) continue;
      document.files[nameWithin(root, path)] = text;
      paths.set(nameWithin(root, path), path);
    }
    this.project = project;
    for (const [name, path] of paths) this.paths.set(name, path);
    if (documentFile) this.paths.set(documentFile.name, this.path);
    const workspace = { id: this.id, files: [...paths.keys()], documentFile };
    return { name: this.name, document: checkDocument(document, this.name), fromLink: false, workspace };
  }

  projectFor(document: ClDocument): DiskProject {
    return { ...this.project, document };
  }

  /** Takes note of what the latest build read from disk, so that a change to it is reported. */
  dependOn(paths: string[]): void {
    this.headers.paths = paths;
    for (const update of this.headers.watchers) update();
  }

  async watch(names: string[], on: Listeners<EventsOf<"watch">>, signal: AbortSignal): Promise<never> {
    const named = new Map(names.filter((name) => this.mayTouch(name)).map((name) => [this.pathOf(name), name]));
    const report = (path: string) => {
      const name = named.get(path);
      if (name === undefined) return on.header?.({});
      try {
        on.file?.({ name, text: readSourceIfThere(path) ?? null });
      } catch {
        // It is being written, or is no longer text. Saving over it reports that.
      }
    };
    const watcher = new FileWatcher(report);
    const update = () => watcher.watch([...named.keys(), ...this.headers.paths]);
    this.headers.watchers.add(update);
    update();
    for (const path of named.keys()) report(path);
    try {
      return await untilAborted(signal);
    } finally {
      this.headers.watchers.delete(update);
      watcher.watch([]);
    }
  }

  async save(name: string, text: string, expected: string | null): Promise<void> {
    if (!this.mayTouch(name))
      throw new ClplayError("invalidParams", `${name} was not named on the command line, so the page cannot write it.`);
    const path = this.pathOf(name);
    try {
      const onDisk = statOf(path) && readSource(path);
      if (onDisk?.text === text) return;
      if ((onDisk?.text ?? null) !== expected) throw new ClplayError("conflict", `${name} has changed on disk.`);
      mkdirSync(folderOf(path), { recursive: true });
      replaceFile(path, encodeSource(text, onDisk?.format ?? plainFormat));
      this.paths.set(name, path);
    } catch (error) {
      throw fileError(error, "save", name);
    }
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
