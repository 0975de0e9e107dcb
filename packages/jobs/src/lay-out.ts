import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { mirrored, type Staging } from "./program.ts";

/** Writes a build's headers below `tree` in a folder, with the links that its `-I` options name. */
export function layOut(base: string, { files, links }: Staging): void {
  const tree = join(base, "tree");
  for (const [path, text] of files) {
    mkdirSync(dirname(mirrored(tree, path)), { recursive: true });
    writeFileSync(mirrored(tree, path), text);
  }
  for (const { name, folder, staged } of links) {
    if (staged && !existsSync(mirrored(tree, folder))) mkdirSync(mirrored(tree, folder), { recursive: true });
    symlinkSync(staged ? mirrored(tree, folder) : folder, join(base, name), "junction");
  }
}
