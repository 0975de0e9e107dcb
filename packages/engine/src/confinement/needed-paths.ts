import { readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { bundled } from "@clplay/jobs/bundled";
import { isInside, namesIn, statOf } from "@clplay/jobs/disk";

/** The parts of an installation that hold code. The rest of `share` can be the user's data, as in `~/.local`. */
const CODE_FOLDER = /^(s?bin|lib(32|64|exec)?|\w+-conda-linux-gnu)$/;
const DRIVER_DATA = ["share/pocl", "include/oclgrind", "etc/OpenCL"];
const SYSTEM = [
  ...["/proc", "/sys", "/usr/share", "/nix/store", "/gnu/store", "/run/opengl-driver"],
  ...["/etc/ld.so.cache", "/etc/alternatives", "/etc/OpenCL", "/usr/include/clc"],
];
const VENDOR_FOLDER = /^(rocm|amdgpu|intel|cuda|nvidia)/;
const PLAIN_DEVICE = /^(null|zero|u?random)$/;
const ACCELERATOR = /^(nvidia|nvhost|nvmap|nvgpu|dri$|kfd$|dxg$|accel$|mali|kgsl|galcore$)/;
const LIBRARY_FOLDERS = "/etc/ld.so.conf.d";

const matching = (folder: string, pattern: RegExp) =>
  namesIn(folder).flatMap((name) => (pattern.test(name) ? join(folder, name) : []));

const codeBelow = (prefix: string) => [
  ...matching(prefix, CODE_FOLDER),
  ...DRIVER_DATA.map((part) => join(prefix, part)),
];

/** A folder such as `PREFIX/lib/pocl` brings its installation's code. Any other brings only its libraries. */
function codeAround(folder: string): string[] {
  const top = [folder, dirname(folder)].find((path) => CODE_FOLDER.test(basename(path)));
  return top && top !== "/var/lib" ? codeBelow(dirname(top)) : matching(folder, /\.so(\.\d+)*$/);
}

/** A program or a library, with what it is likely to load. */
function installationOf(file: string): string[] {
  if (!isAbsolute(file) || !statOf(file)) return [];
  return [file, ...codeAround(dirname(file)), ...codeAround(dirname(realpathSync(file)))];
}

/** Where the dynamic linker looks. */
function libraryFolders({ LD_LIBRARY_PATH = "" }: NodeJS.ProcessEnv): string[] {
  const lists = matching(LIBRARY_FOLDERS, /\.conf$/).filter((path) => statOf(path)?.isFile());
  const listed = lists.flatMap((path) => readFileSync(path, "utf8").split("\n"));
  return [...listed.map((line) => line.trim()), ...LD_LIBRARY_PATH.split(":")].filter(isAbsolute);
}

/** The bundle, and koffi with its native part. */
function ownCode(): string[] {
  const { resolve } = createRequire(bundled("worker.js"));
  const folders = [...(resolve.paths("koffi") ?? []), dirname(dirname(resolve("koffi")))];
  const koffi = folders.flatMap((folder) => [join(folder, "koffi"), ...matching(join(folder, "@koromix"), /^koffi/)]);
  return [bundled("."), ...koffi];
}

/** What these programs and libraries need to read in order to run. It never has the whole home folder. */
export function readableFor(code: string[], env: NodeJS.ProcessEnv): string[] {
  const preloaded = [env.LD_PRELOAD, env.OPENCL_LAYERS].flatMap((list = "") => list.split(/[: ]/));
  const paths = [
    ...SYSTEM,
    ...["/", "/usr", "/usr/local"].flatMap(codeBelow),
    ...["/opt", "/usr/local"].flatMap((folder) => matching(folder, VENDOR_FOLDER)),
    ...libraryFolders(env).flatMap(codeAround),
    ...[...code, ...preloaded].flatMap(installationOf),
    ...ownCode(),
  ];
  return [...new Set(paths.map((path) => join(path, ".")))].filter(
    (path) => statOf(path) && !isInside(path, homedir()),
  );
}

/** Not all of `/dev`, which has terminals, disks and other programs' shared memory. */
export const devicesFor = (isDriver: boolean) => [
  ...matching("/dev", PLAIN_DEVICE),
  ...(isDriver ? matching("/dev", ACCELERATOR) : []),
];
