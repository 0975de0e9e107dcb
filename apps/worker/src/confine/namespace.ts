import { existsSync, mkdirSync, realpathSync, rmdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setProcessOption, systemCall } from "./system.ts";

const mount = systemCall("int mount(const char *source, const char *target, const char *type, long flags, void *data)");
const pivotRoot = systemCall("int pivot_root(const char *root, const char *old)");
const unmount = systemCall("int umount2(const char *target, int flags)");

const BIND_WITH_SUBMOUNTS = 0x5000;
const DETACH = 2;
const PR_SET_SECUREBITS = 28;
/** The namespace's root user gets no capabilities with the next program, and that cannot be undone. */
const NO_ROOT_FOR_GOOD = 3;
const OLD_ROOT = "/.old";

function bind(path: string): void {
  const source = join(OLD_ROOT, path);
  const isFolder = statSync(source).isDirectory();
  mkdirSync(isFolder ? path : dirname(path), { recursive: true });
  if (!isFolder) writeFileSync(path, "", { flag: "wx" });
  mount(source, path, null, BIND_WITH_SUBMOUNTS, null);
}

/** Replaces the root with one that holds only these paths. The process must have a mount namespace of its own. */
export function hideAllBut(paths: string[]): void {
  const cwd = process.cwd();
  const shortestFirst = (a: string, b: string) => a.length - b.length;
  const realPaths = new Map(paths.toSorted(shortestFirst).map((path) => [path, realpathSync(path)]));
  // Any folder will do for the new root, since the pivot uncovers it again.
  mount("tmpfs", cwd, "tmpfs", 0, null);
  mkdirSync(join(cwd, OLD_ROOT));
  pivotRoot(cwd, join(cwd, OLD_ROOT));
  const bound: string[] = [];
  const isBound = (path: string) => bound.some((folder) => `${path}/`.startsWith(`${folder}/`));
  for (const real of [...realPaths.values()].sort(shortestFirst)) {
    if (isBound(real)) continue;
    bind(real);
    bound.push(real);
  }
  unmount(OLD_ROOT, DETACH);
  rmdirSync(OLD_ROOT);
  // What is bound is the user's real folder, so links are made only outside it.
  for (const [path, real] of realPaths) {
    if (isBound(path) || existsSync(path)) continue;
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(real, path);
    bound.push(path);
  }
  process.chdir(cwd);
  setProcessOption(PR_SET_SECUREBITS, NO_ROOT_FOR_GOOD);
}
