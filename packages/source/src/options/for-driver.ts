import type { Device } from "@clplay/protocol";
import type { BuildOptions } from "./parse.ts";

/**
 * Drivers disagree on quoting: PoCL deletes double quotes, and a space in a define crashes rusticl. Only characters
 * that every driver passes on may stand in the option string.
 */
const isPlain = (text: string) => /^[\w.+\-*/%<>&|^~!?:=(),]*$/.test(text);

/**
 * Gives the defines as options where all are plain, else as `#define` lines. Those go in a small source that includes
 * the main file, so no line number shifts.
 */
export function definesForDriver({ defines }: BuildOptions): { words: string[]; lines: string[] } {
  const all = [...defines];
  return all.every(([name, value]) => /^\w+$/.test(name) && isPlain(value))
    ? { words: all.map(([name, value]) => `-D${name}=${value}`), lines: [] }
    : { words: [], lines: all.map(([name, value]) => `#define ${name} ${value}\n`) };
}

/** With no -cl-std a driver compiles its highest 1.x, but PoCL its highest of all. */
export const defaultStandard = ({ languageVersions, suffix }: Pick<Device, "languageVersions" | "suffix">) =>
  languageVersions.findLast((version) => /^pocl$/i.test(suffix) || version.startsWith("CL1.")) ?? "CL1.2";

/** The user's flags, and those that make the driver tell more without changing the code. */
export function flagsForDriver({ flags }: BuildOptions, device: Pick<Device, "version" | "extensions">): string[] {
  const reporting = [
    ...(/OpenCL 1\.[01]/.test(device.version) ? [] : ["-cl-kernel-arg-info"]),
    ...(device.extensions.includes("cl_nv_compiler_options") ? ["-cl-nv-verbose"] : []),
  ];
  return [
    ...flags.filter(Boolean).map((flag) => (/\s/.test(flag) ? `"${flag}"` : flag)),
    ...reporting.filter((flag) => !flags.includes(flag)),
  ];
}
