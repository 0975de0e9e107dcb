import type { Occupancy } from "@clplay/protocol";
import type { UnitLimits } from "../targets/index.ts";
import type { ListedKernel } from "./listing.ts";

const USUAL_GROUP_SIZE = 256;

const roundedUp = (amount: number, step: number) => Math.ceil(amount / step) * step;

/** How many of a kernel's waves fit a compute unit. A work-group is there whole, or not at all. */
export function occupancyOf(kernel: ListedKernel, limits?: UnitLimits, launchedSize?: number): Occupancy | undefined {
  const { registers, scalarRegisters = 0, localMemoryBytes, waveSize, requiredGroupSize } = kernel;
  if (!limits || registers === undefined || localMemoryBytes === undefined || !waveSize) return undefined;
  const groupSize = requiredGroupSize ?? launchedSize ?? USUAL_GROUP_SIZE;
  const wavesPerGroup = Math.ceil(groupSize / waveSize);
  const groupsOf = (wavesPerSimd: number) => Math.floor((Math.floor(wavesPerSimd) * limits.simds) / wavesPerGroup);
  const localBytes = roundedUp(localMemoryBytes + (limits.reservedLocalBytes ?? 0), limits.localStep);
  const bounds: [Occupancy["limit"], number][] = [
    ["work-group size", Math.min(groupsOf(limits.wavesPerSimd), limits.groups ?? Infinity)],
    ["registers", groupsOf(limits.registers / roundedUp(registers, limits.registerStep))],
    ["scalar registers", groupsOf((limits.scalarRegisters ?? Infinity) / scalarRegisters)],
    ["local memory", Math.floor(limits.localBytes / localBytes)],
  ];
  const [limit, groups] = bounds.reduce((least, bound) => (bound[1] < least[1] ? bound : least));
  const [waves, mostWaves] = [groups * wavesPerGroup, limits.wavesPerSimd * limits.simds];
  const isGuess = (requiredGroupSize ?? launchedSize) === undefined;
  const isUpperBound = kernel.hasLocalArguments || undefined;
  return { waves, mostWaves, limit: waves < mostWaves ? limit : undefined, groupSize, isGuess, isUpperBound };
}
