import { existsSync, readFileSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { namesIn, statOf } from "@clplay/jobs/disk";
import type { DriverProblem } from "@clplay/protocol";
import { messageOf } from "@clplay/protocol/errors";
import type { Driver } from "../pool/driver.ts";
import { problems } from "./problems.ts";

const SYSTEM_VENDORS = "/etc/OpenCL/vendors";
/** These systems' loaders cannot be shown one driver, so there Oclgrind's whole runtime stands in for the loader. */
const OCLGRIND_RUNTIMES: Record<string, string> = { darwin: "liboclgrind-rt.dylib", win32: "oclgrind-rt.dll" };
const OCLGRIND_ICD = "liboclgrind-rt-icd.so";
const SYSTEM_LOADER: Driver = { name: "system" };

/** Workers have another working directory. A bare name is left for the linker to find. */
const located = (library: string) => (library.includes("/") ? resolve(library) : library);

/** As ocl-icd reads it, OCL_ICD_VENDORS is a folder, an ICD file or a library. */
function registered(env: NodeJS.ProcessEnv): { vendors: string; files: string[]; libraries: string[] } {
  const folder = env.OPENCL_VENDOR_PATH || SYSTEM_VENDORS;
  const vendors = env.OCL_ICD_VENDORS || folder;
  const libraries = (env.OCL_ICD_FILENAMES ?? "").split(delimiter).filter(Boolean);
  if (statOf(vendors)?.isDirectory()) {
    const files = namesIn(vendors).filter((name) => name.endsWith(".icd"));
    return { vendors, files: files.map((name) => resolve(vendors, name)), libraries };
  }
  if (vendors.endsWith(".icd"))
    return { vendors, files: [existsSync(vendors) ? resolve(vendors) : resolve(folder, vendors)], libraries };
  return { vendors, files: [], libraries: /\.so(\.\d+)*$/.test(vendors) ? [...libraries, vendors] : libraries };
}

/** Oclgrind does not register itself, so it is looked for beside each folder of programs, unless the variable names its library. */
export function findOclgrind(env: NodeJS.ProcessEnv, platform: string = process.platform): string | undefined {
  if (env.CLPLAY_OCLGRIND !== undefined)
    return statOf(env.CLPLAY_OCLGRIND)?.isFile() ? resolve(env.CLPLAY_OCLGRIND) : undefined;
  const prefixes = [...(env.PATH ?? "").split(delimiter).filter(Boolean).map(dirname), "/usr", "/usr/local"];
  const folders = prefixes.flatMap((prefix) =>
    ["lib/oclgrind", "lib", "lib64"].map((folder) => resolve(prefix, folder)),
  );
  return folders.map((folder) => join(folder, OCLGRIND_RUNTIMES[platform] ?? OCLGRIND_ICD)).find(existsSync);
}

export const isOclgrind = ({ library }: Driver) => library !== undefined && /^(lib)?oclgrind/.test(basename(library));

/** Loaders take off the line feed and nothing else, so they look for a library that has the rest in its name. */
function flawOf(line: string): string | undefined {
  if (line.endsWith("\r")) return "a Windows line end (CRLF)";
  if (line.startsWith("\uFEFF")) return "a byte order mark";
  return line === line.trim() ? undefined : "blanks around the library's name";
}

/** Finds the drivers that the system's loader would load, without loading any. */
export function discoverDrivers(
  env = process.env,
  platform: string = process.platform,
): { drivers: Driver[]; problems: DriverProblem[] } {
  if (platform in OCLGRIND_RUNTIMES) {
    const library = findOclgrind(env, platform);
    return {
      drivers: [SYSTEM_LOADER, ...(library ? [{ name: "oclgrind", library, isDirect: true }] : [])],
      problems: [],
    };
  }
  const { vendors, files, libraries } = registered(env);
  const found: DriverProblem[] = [];
  const drivers: Driver[] = [];
  const add = (driver: Driver) => {
    if (drivers.some(({ library }) => library === driver.library)) return;
    if (isOclgrind(driver) && env.CLPLAY_OCLGRIND === "") return;
    drivers.push(
      drivers.some(({ name }) => name === driver.name) ? { ...driver, name: driver.library ?? driver.name } : driver,
    );
  };
  for (const icdFile of files) {
    try {
      const [line = ""] = readFileSync(icdFile, "utf8").split("\n");
      const library = line.trim();
      if (!library) throw new Error("it is empty");
      add({ name: basename(icdFile), library: located(library), icdFile, icdFlaw: flawOf(line) });
    } catch (error) {
      found.push(problems.badIcdFile(icdFile, messageOf(error)));
    }
  }
  for (const library of libraries) add({ name: basename(library), library: located(library) });
  // The loaders of NixOS, conda and openSUSE have folders of their own.
  if (files.length + libraries.length === 0) add({ ...SYSTEM_LOADER, searched: vendors });
  const oclgrind = drivers.some(isOclgrind) ? undefined : findOclgrind(env, platform);
  if (oclgrind) add({ name: "oclgrind", library: oclgrind });
  return { drivers, problems: found };
}
