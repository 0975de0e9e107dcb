import { layOut } from "@clplay/jobs/lay-out";
import type { Staging } from "@clplay/jobs/program";
import { removeFolder } from "@clplay/jobs/scratch";

let staged: string[] = [];

/** Lays out the files in the working directory, in place of the last build's. */
export function stage(staging: Staging): void {
  for (const name of staged) removeFolder(name);
  staged = staging.files.length > 0 ? [...staging.links.map(({ name }) => name), "tree"] : [];
  layOut(process.cwd(), staging);
}
