import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Staging } from "@clplay/jobs/program";
import { mirrored } from "@clplay/jobs/program";
import { removeFolder } from "@clplay/jobs/scratch";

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
