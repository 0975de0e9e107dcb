import { join } from "node:path";
import type { DeviceAddress, ProgramCode } from "@clplay/cl-core/driver";

/** The files that a build includes, by absolute path. They are written below a private folder, in the same shape. */
export interface Staging {
  files: [path: string, text: string][];
  /** Short names for `-I`: PoCL cannot take a path with a space. */
  links: { name: string; folder: string; staged: boolean }[];
}

/** Where a path lies below `tree`. */
export const mirrored = (tree: string, path: string) => join(tree, path.replace(/^([A-Za-z]):/, "$1"));

/** All that a worker needs to build a program, so that any worker can build it again. */
export interface ProgramJob extends Staging {
  key: string;
  device: DeviceAddress;
  code: ProgramCode;
  options: string;
  /** For an untrusted document: only a worker that cannot read the user's files may have it. */
  isConfined?: boolean;
}
