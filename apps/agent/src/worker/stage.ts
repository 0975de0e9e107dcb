import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { removeFolder } from "../scratch.ts";

/** The files that a build includes, by absolute path. They are written below a private folder, in the same shape. */
export interface Staging {
  files: [path: string, text: string][];
  /** Short names for `-I`: PoCL cannot take a path with a space. */
  links: { name: string; folder: string; staged: boolean }[];
}

/** Where a path lies below `tree`. */
export const mirrored = (tree: string, path: string) => join(tree, path.replace(/^([A-Za-z]):/, "$1"));

let staged: string[] = [];

/** Lays out the files in the working directory, in place of the last build's. */
export function stage({ files, links }: Staging): void {
  const tree = join(process.cwd(), "tree");
  for (const name of staged) removeFolder(name);
  staged = files.length > 0 ? [...links.map(({ name }) => name), tree] : [];
  for (const [path, text] of files) {
    mkdirSync(dirname(mirrored(tree, path)), { recursive: true });
    writeFileSync(mirrored(tree, path), text);
  }
  for (const { name, folder, staged } of links) {
    if (staged && !existsSync(mirrored(tree, folder))) mkdirSync(mirrored(tree, folder), { recursive: true });
    symlinkSync(staged ? mirrored(tree, folder) : folder, name, "junction");
  }
}
