import { BITCODE, ELF, formatOf, POCL, PTX, poclFiles, SPIRV } from "@clplay/cl-core/binaries";
import { ClplayError } from "@clplay/protocol";
import { readAmdMetadata, readLlvm, readObjdump, readPoclKernels, readSpirv } from "@clplay/source/machine-code";
import { ptxViews, readCubin } from "./ptx.ts";
import { listingOf, type ToolRunner } from "./run-tool.ts";
import { type View, viewOf } from "./view.ts";

const MACHINE = { x86: 3, x86_64: 62, cuda: 190, amdgpu: 224, intelGpu: 205, none: 0 };
const ANY_SIZE = "0-0-0";
const OBJDUMP = ["-d", "-t", "--no-show-raw-insn", "code"];

const machineOf = (elf: Uint8Array) => (elf[18] ?? 0) + 256 * (elf[19] ?? 0);
const unreadable = (what: string) => new ClplayError("failed", `There is no disassembler for ${what}.`);

async function readCpuCode(tools: ToolRunner, code: Uint8Array) {
  const syntax = [MACHINE.x86, MACHINE.x86_64].includes(machineOf(code)) ? ["-M", "intel"] : [];
  // GNU's comes with PoCL and is the quicker, but reads only its own machine's code.
  const isNative = syntax.length > 0 === (process.arch === "x64");
  const tool = tools.find("llvm-objdump") && !(isNative && tools.find("objdump")) ? "llvm-objdump" : "objdump";
  const lines = tool === "objdump" ? ["-w", "--dwarf=decodedline"] : ["-l"];
  return listingOf(await tools.run(tool, [...syntax, ...lines, "-s", ...OBJDUMP], { files: { code } }), readObjdump);
}

async function readAmdCode(tools: ToolRunner, code: Uint8Array) {
  const [dump, notes] = await Promise.all([
    tools.run("llvm-objdump", OBJDUMP, { files: { code } }),
    tools.run("llvm-readelf", ["--notes", "code"], { files: { code } }),
  ]);
  const { lines, kernels: functions } = listingOf(dump, readObjdump);
  const { kernels, model } = readAmdMetadata(notes.text);
  const sized = kernels.map((kernel) => ({ ...functions.find(({ name }) => name === kernel.name), ...kernel }));
  return { lines, kernels: sized.length > 0 ? sized : functions, model };
}

function elfView(tools: ToolRunner, bytes: Uint8Array): View {
  const machine = machineOf(bytes);
  if (machine === MACHINE.intelGpu || machine === MACHINE.none)
    throw unreadable(
      "this ELF file, which is for an Intel GPU or names no machine. A source can be compiled for a target such as dg2",
    );
  if (machine === MACHINE.cuda) return viewOf("sass", () => readCubin(tools, bytes));
  if (machine === MACHINE.amdgpu) return viewOf("amdgcn", () => readAmdCode(tools, bytes));
  return viewOf("assembly", () => readCpuCode(tools, bytes));
}

function poclViews(tools: ToolRunner, bytes: Uint8Array, { variant: asked, wants }: Reading): View[] {
  const files = poclFiles(bytes);
  const variant = asked && [...files.keys()].some((path) => path.includes(`/${asked}/`)) ? asked : ANY_SIZE;
  const objects = new Map<string, Uint8Array>();
  for (const [path, content] of files) {
    const [, kernel = "", its] = path.split("/");
    if (its && (its === variant || !objects.has(kernel))) objects.set(kernel, content);
  }
  const assembly: View = {
    language: "assembly",
    async read() {
      const wanted = [...objects].filter(([kernel], at) => wants(kernel, at));
      const read = await Promise.all(
        wanted.map(async ([name, code]) => [name, await readCpuCode(tools, code)] as const),
      );
      const { kernels, ...listing } = readPoclKernels(new Map(read));
      const all = [...objects.keys()].map((name) => kernels.find((kernel) => kernel.name === name) ?? { name });
      const notes = [
        variant === ANY_SIZE
          ? "This is the code for any local size. Each size that is launched gets its own."
          : `This is the code for the local size ${variant.split("-").slice(0, 3).join("×")}.`,
        "A launch calls a copy that PoCL optimises once more. That has no lines, and is among the directives.",
      ];
      return { listing: { ...listing, kernels: all }, notes };
    },
  };
  // PoCL's built-ins have debugging information that is not valid, over which LLVM would drop all of it.
  const usersOwn = "--rfunc=^([^_]|_[^Z_])";
  const ir = viewOf("llvm", async () => {
    const call = { files: { code: files.get("/program.bc") ?? "" } };
    return listingOf(
      await tools.run("llvm-extract", [usersOwn, "--keep-const-init", "-S", "code", "-o", "-"], call),
      readLlvm,
    );
  });
  return objects.size > 0 ? [assembly, ir] : [ir];
}

export interface Reading {
  /** Whether a kernel will be shown. */
  wants(kernel: string, index: number): boolean;
  /** PoCL's name for the code of one launch. */
  variant?: string;
  options?: string;
  driverLog?: string;
}

export const spirvView = (tools: ToolRunner, code: Uint8Array) =>
  viewOf("spirv", async () => listingOf(await tools.run("spirv-dis", ["code"], { files: { code } }), readSpirv));

/** The views of a binary, by its format. */
export function disassemble(tools: ToolRunner, bytes: Uint8Array, reading: Reading): View[] {
  const format = formatOf(bytes);
  if (format === POCL) return poclViews(tools, bytes, reading);
  if (format === PTX) return ptxViews(tools, new TextDecoder().decode(bytes), reading);
  if (format === ELF) return [elfView(tools, bytes)];
  if (format === SPIRV) return [spirvView(tools, bytes)];
  if (format !== BITCODE) throw unreadable(`a binary of this kind (${format.name})`);
  const call = { files: { code: bytes } };
  return [viewOf("llvm", async () => listingOf(await tools.run("llvm-dis", ["code", "-o", "-"], call), readLlvm))];
}
