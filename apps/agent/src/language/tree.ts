import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isInside, withSlashes } from "../project/disk.ts";
import { removeFolder } from "../scratch.ts";
import { mirrored } from "../worker/stage.ts";
import type { Unit } from "./unit.ts";

/** clangd looks for these beside every file, and no flag stops it. */
const STYLE_FILE = /\/[._]clang-format$/i;

/** Copies of a unit's files below a private folder, so that unsaved text counts. */
export class Tree {
  private readonly root: string;
  private written = new Map<string, string>();
  private shape = "";

  constructor(folder: string) {
    this.root = join(folder, "tree");
  }

  copyOf(path: string): string {
    return mirrored(this.root, path);
  }

  /** The user's path for a file that the compiler has read. */
  originalOf(path: string): string {
    if (!isInside(this.root, path)) return withSlashes(path);
    const route = withSlashes(relative(this.root, path));
    return process.platform === "win32" ? `/${route}`.replace(/^\/([A-Za-z])\//, "$1:/") : `/${route}`;
  }

  flagsFor({ flags, folders, realFolders }: Unit): string[] {
    return [...flags, ...[...folders.map((folder) => this.copyOf(folder)), ...realFolders].map((path) => `-I${path}`)];
  }

  /** Writes only what has changed. */
  update(files: Map<string, string>, folders: string[]): void {
    const shape = JSON.stringify([folders, ...files.keys()]);
    const written = shape === this.shape ? this.written : new Map<string, string>();
    // Should a write fail, the next update starts afresh.
    this.shape = "";
    if (written !== this.written) {
      removeFolder(this.root);
      for (const folder of [...folders, ...[...files.keys()].map(dirname)])
        mkdirSync(this.copyOf(folder), { recursive: true });
    }
    for (const [path, text] of files) {
      if (written.get(path) !== text && !STYLE_FILE.test(path)) writeFileSync(this.copyOf(path), text);
    }
    this.written = files;
    this.shape = shape;
  }
}
