import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isInside, withSlashes } from "@clplay/jobs/disk";
import { mirrored, unmirrored } from "@clplay/jobs/program";
import { removeFolder } from "@clplay/jobs/scratch";
import type { Unit } from "./unit.ts";

/** clangd looks for these beside every file, and no flag stops it. */
const STYLE_FILE = /\/[._]clang-format$/i;

/** Copies of a unit's files below a private folder, so that unsaved text counts. */
export class Tree {
  private readonly root: string;
  private readonly written = new Map<string, string>();

  constructor(folder: string) {
    this.root = join(folder, "tree");
  }

  copyOf(path: string): string {
    return mirrored(this.root, path);
  }

  /** Puts the user's names in place of the copies' paths. */
  withoutPaths(text: string, unit: Unit): string {
    return text.replaceAll(this.copyOf(`${unit.pathOf("")}/`), "").replaceAll(this.copyOf("/"), "/");
  }

  /** The user's path for a file that the compiler has read. */
  originalOf(path: string): string {
    if (!isInside(this.root, path)) return withSlashes(path);
    return unmirrored(withSlashes(relative(this.root, path)));
  }

  flagsFor({ flags, folders, realFolders }: Unit): string[] {
    return [...flags, ...[...folders.map((folder) => this.copyOf(folder)), ...realFolders].map((path) => `-I${path}`)];
  }

  /**
   * Writes only what has changed. Folders stay: clangd remembers their inodes, and would take a new folder that reuses
   * one for the old folder.
   */
  update(files: Map<string, string>, folders: string[]): void {
    for (const path of this.written.keys()) {
      if (files.has(path)) continue;
      rmSync(this.copyOf(path), { force: true });
      this.written.delete(path);
    }
    for (const folder of folders) mkdirSync(this.copyOf(folder), { recursive: true });
    for (const [path, text] of files) {
      if (this.written.get(path) === text || STYLE_FILE.test(path)) continue;
      // An earlier document may have had a folder of this name.
      if (!this.written.has(path)) removeFolder(this.copyOf(path));
      mkdirSync(dirname(this.copyOf(path)), { recursive: true });
      writeFileSync(this.copyOf(path), text);
      this.written.set(path, text);
    }
  }
}
