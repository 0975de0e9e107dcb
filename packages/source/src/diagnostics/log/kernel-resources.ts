import { splitLines } from "../places/source-text.ts";

export interface KernelResources {
  registers?: number;
  spillStoreBytes?: number;
  spillLoadBytes?: number;
}

const ENTRY = /^ptxas info +: Compiling entry function '([^']+)'/;
const PROPERTIES = /^ptxas info +: Function properties for (\S+)/;
const SPILLS = /^(?:ptxas +\.)? +\d+ bytes stack frame, (\d+) bytes spill stores, (\d+) bytes spill loads/;
const REGISTERS = /^ptxas info +: Used (\d+) registers/;

/** Reads what NVIDIA's assembler says of each kernel under `-cl-nv-verbose`. */
export function kernelResources(log: string): Map<string, KernelResources> {
  const kernels = new Map<string, KernelResources>();
  let compiling: KernelResources | undefined;
  // Functions that are not kernels have properties too, and those are not the kernel's.
  let described: KernelResources | undefined;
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
      described.spillStoreBytes = Number(spills[1]);
      described.spillLoadBytes = Number(spills[2]);
    }
    const registers = REGISTERS.exec(line);
    if (registers && compiling) compiling.registers = Number(registers[1]);
  }
  return kernels;
}
