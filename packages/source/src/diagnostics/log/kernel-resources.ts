import { splitLines } from "../places/source-text.ts";

export interface KernelResources {
  registers?: number;
  spillStoreBytes?: number;
  spillLoadBytes?: number;
}

interface AssemblerReport extends KernelResources {
  localMemoryBytes?: number;
  privateMemoryBytes?: number;
}

const ENTRY = /^ptxas info +: Compiling entry function '([^']+)'/;
const PROPERTIES = /^ptxas info +: Function properties for (\S+)/;
const SPILLS = /^(?:ptxas +\.)? +(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes spill loads/;
const REGISTERS = /^ptxas info +: Used (\d+) registers(?:.* (\d+) bytes smem)?/;

/** Reads what NVIDIA's assembler says of each kernel under `-cl-nv-verbose`. */
export function assemblerReports(log: string): Map<string, AssemblerReport> {
  const kernels = new Map<string, AssemblerReport>();
  let compiling: AssemblerReport | undefined;
  // Functions that are not kernels have properties too, and those are not the kernel's.
  let described: AssemblerReport | undefined;
  for (const line of splitLines(log)) {
    const entry = ENTRY.exec(line)?.[1];
    if (entry) {
      compiling = {};
      kernels.set(entry, compiling);
    }
    const name = PROPERTIES.exec(line)?.[1];
    if (name) described = kernels.get(name);
    const spills = SPILLS.exec(line);
    if (spills && described) {
      described.privateMemoryBytes = Number(spills[1]);
      described.spillStoreBytes = Number(spills[2]);
      described.spillLoadBytes = Number(spills[3]);
    }
    const registers = REGISTERS.exec(line);
    if (registers && compiling) {
      compiling.registers = Number(registers[1]);
      compiling.localMemoryBytes = Number(registers[2] ?? 0);
    }
  }
  return kernels;
}

/** The part of that which OpenCL has no query for. */
export const kernelResources = (log: string): Map<string, KernelResources> =>
  new Map(
    [...assemblerReports(log)].map(([name, { localMemoryBytes: _local, privateMemoryBytes: _private, ...rest }]) => [
      name,
      rest,
    ]),
  );
