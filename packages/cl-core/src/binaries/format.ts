import { extensionOf } from "@clplay/protocol/paths";

export interface BinaryFormat {
  name: string;
  extension: string;
  isText: boolean;
}

const format = (name: string, extension: string, isText = false): BinaryFormat => ({ name, extension, isText });

export const SPIRV = format("SPIR-V", "spv");
export const POCL = format("PoCL program", "bin");
export const BITCODE = format("LLVM bitcode", "bin");
export const ELF = format("ELF object", "bin");
export const PTX = format("NVIDIA PTX", "ptx", true);

const MAGIC: [start: string, BinaryFormat][] = [
  ["\x03\x02\x23\x07", SPIRV],
  ["poclbin\0", POCL],
  ["BC\xC0\xDE", BITCODE],
  ["\xDE\xC0\x17\x0B", BITCODE],
  ["\x7FELF", ELF],
  ["xclbin2\0", format("Xilinx xclbin", "xclbin")],
  ["bplist0", format("Apple program", "bin")],
  ["__CLANG_OFFLOAD_BUNDLE__", format("clang offload bundle", "bin")],
  ["!<arch>\n", format("archive", "bin")],
];

const EXTENSIONS = new Set(["bin", "ptx", "spv", "spirv", "bc", "elf", "aocx", "xclbin", "hsaco", "clbin"]);

const headOf = (bytes: Uint8Array) => String.fromCharCode(...bytes.subarray(0, 1024));

function knownFormat(bytes: Uint8Array): BinaryFormat | undefined {
  const head = headOf(bytes);
  return (
    MAGIC.find(([start]) => head.startsWith(start))?.[1] ??
    (/^\.version \d[\s\S]*^\.target /m.test(head) ? PTX : undefined)
  );
}

export const formatOf = (bytes: Uint8Array): BinaryFormat =>
  knownFormat(bytes) ??
  (/[^\t\n\r -~]/.test(headOf(bytes)) ? format("unknown format", "bin") : format("text", "txt", true));

export const hasBinaryExtension = (name: string) => EXTENSIONS.has(extensionOf(name));

export const isBinaryFile = (name: string, bytes: Uint8Array) =>
  hasBinaryExtension(name) || knownFormat(bytes) !== undefined;
