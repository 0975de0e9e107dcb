import { baseName, folderOf } from "@clplay/protocol/paths";
import type { Hint } from "./problem.ts";

const NOT_FOUND = /'([^']{1,1024})' file not found|(?:cannot|could not) open source file "([^"]{1,1024})"/i;

const NO_C_LIBRARY =
  "OpenCL C has no C library. Its math functions, integer types and printf are built in, so remove the #include.";

const NOT_FOR_KERNELS: [headers: RegExp, hint: string][] = [
  [
    /^(std(io|lib|int|def|bool|arg)|math|string|float|limits|assert|time|complex)\.h$|^(c(math|stdio|stdlib|stdint)|iostream|vector)$/,
    NO_C_LIBRARY,
  ],
  [/^(CL|OpenCL)\//, "This header is for the host program. A kernel needs no header."],
  [/^(cuda\w*\.h|device_launch_parameters\.h|hip\/.*)$/, "This header belongs to CUDA or HIP. OpenCL C needs none."],
  [/^metal_\w+$/, "This header belongs to Metal. OpenCL C needs none."],
];

export function missingHeader(files: string[]): Hint {
  const keyOf = (path: string) => baseName(path).toLowerCase();
  const namesakes = new Map(files.map((file) => [keyOf(file), file]));
  return ({ message, placed }) => {
    const match = NOT_FOUND.exec(message);
    const header = match?.[1] ?? match?.[2];
    if (header === undefined) return undefined;
    // Intel's compiler finds the host's own stdio.h, and fails inside it.
    if (!placed && /^(bits|sys|gnu)\//.test(header)) return NO_C_LIBRARY;
    if (header.includes("\\")) return "Write the path with forward slashes, which work on every system.";
    const namesake = namesakes.get(keyOf(header));
    if (namesake === undefined) {
      const foreign = NOT_FOR_KERNELS.find(([headers]) => headers.test(header))?.[1];
      return foreign ?? `Add ${header} to the document's files, or name its folder with -I.`;
    }
    if (baseName(namesake) !== baseName(header)) return `There is a file ${namesake}, whose letter case differs.`;
    return `There is a file ${namesake}. Give its path from this file, or add -I ${folderOf(namesake) || "."}`;
  };
}
