import { join } from "node:path";
import type { DeviceAddress, ProgramCode } from "@clplay/cl-core/driver";

/** The files that a build includes, by absolute path. They are written below a private folder, in the same shape. */
export interface Staging {
  files: [path: string, text: string][];
  /** Short names for `-I`: PoCL cannot take a path with a space. */
  links: { name: string; folder: string; staged: boolean }[];
}

/** Where a path lies below `tree`. A drive becomes a folder, and Windows's shares lie in one of their own. */
export const mirrored = (tree: string, path: string) =>
  join(tree, path.replace(/^([A-Za-z]):/, "$1").replace(/^\/\/(?=[^/])/, process.platform === "win32" ? "UNC/" : "/"));

/** The path that lies at this route below a tree. */
export const unmirrored = (route: string) =>
  process.platform === "win32" ? `/${route}`.replace(/^\/([A-Za-z])\//, "$1:/").replace(/^\/UNC\//, "//") : `/${route}`;

/** All that a worker needs to build a program, so that any worker can build it again. */
export interface ProgramJob extends Staging {
  key: string;
  device: DeviceAddress;
  code: ProgramCode;
  options: string;
  /** For an untrusted document: only a worker that cannot read the user's files may have it. */
  isConfined?: boolean;
}
