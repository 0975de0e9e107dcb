import { formatBytes, type KernelCode, type MachineCode, type Occupancy } from "@clplay/protocol";

const LANGUAGES: Record<string, string> = {
  assembly: "Assembly",
  amdgcn: "AMD ISA",
  gen: "Intel ISA",
  llvm: "LLVM IR",
  ptx: "PTX",
  sass: "SASS",
  spirv: "SPIR-V",
};

export const languageName = (language: string) => LANGUAGES[language] ?? language;

function describeOccupancy({ waves, mostWaves, limit, groupSize, isGuess, isUpperBound }: Occupancy): string {
  const share = `${Math.round((100 * waves) / mostWaves)}%${limit ? `, limited by ${limit}` : ""}`;
  const groups = `${isGuess ? "if groups are" : "with groups"} of ${groupSize}`;
  return isUpperBound ? `at most ${share} (${groups}; its local arguments are not counted)` : `${share} (${groups})`;
}

function factsOf(kernel: KernelCode): [string, string | undefined][] {
  const bytes = (amount?: number) => (amount === undefined ? undefined : formatBytes(amount));
  return [
    ["registers", kernel.registers?.toString()],
    ["scalar registers", kernel.scalarRegisters?.toString()],
    ["spills", bytes(kernel.spillBytes)],
    ["local memory", bytes(kernel.localMemoryBytes)],
    ["private memory", bytes(kernel.privateMemoryBytes)],
    ["code", bytes(kernel.codeBytes)],
    ["SIMD width", kernel.waveSize?.toString()],
    ["occupancy", kernel.occupancy && describeOccupancy(kernel.occupancy)],
  ];
}

/** What is known of a kernel's resources, in words, with the earlier value of each that has changed. */
export function describeResources(kernel: KernelCode, before?: KernelCode) {
  const earlier = new Map(before && factsOf(before));
  return factsOf(kernel).flatMap(([name, value]) =>
    value === undefined ? [] : { name, value, was: earlier.get(name) === value ? undefined : earlier.get(name) },
  );
}

export const describeDiff = ({ added, removed }: NonNullable<MachineCode["diff"]>) =>
  added + removed === 0
    ? "The code is the same."
    : `${added} ${added === 1 ? "line" : "lines"} added, ${removed} removed.`;
