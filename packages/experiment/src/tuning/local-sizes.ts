import type { Device, Kernel, Launch, Size, TuneSpec } from "@clplay/protocol";
import { product } from "../data/index.ts";
import type { Scope } from "../expression/index.ts";
import { sizeOf, withLocalSize } from "../plan/index.ts";

const MOST_ITEMS = 1024;

/** Powers of two or, where few of those divide the length, every divisor. */
function lengthsFor(length: number, most: number): number[] {
  return Array.from({ length: Math.min(most, MOST_ITEMS) }, (_, at) => at + 1).filter(
    (size) => length % size === 0 && (length % 16 !== 0 || Number.isInteger(Math.log2(size))),
  );
}

/** The launch as it stands, and the sizes that the device allows and that divide the launch. */
function proposeLocalSizes(global: number[], kernel: Kernel, device: Device): (number[] | null)[] {
  if (kernel.requiredWorkGroupSize) return [null];
  let sizes: number[][] = [[]];
  for (const [at, length] of global.entries()) {
    const lengths = lengthsFor(length, device.maxWorkItemSizes[at] ?? 1);
    sizes = sizes.flatMap((start) => lengths.map((size) => [...start, size]));
  }
  const allowed = sizes.filter((size) => product(size) <= Math.min(device.maxWorkGroupSize, MOST_ITEMS));
  const full = allowed.filter((size) => product(size) >= kernel.preferredMultiple);
  return [null, ...(full.length > 0 ? full : allowed)];
}

/** Square, or up to four times as wide as high: the shapes that tiles have. */
const isCompact = ([width = 1, ...others]: number[]) => others.every((size) => size <= width && size * 4 >= width);

/** The local sizes of a sweep. `null` leaves the launch as it is. */
export function localSizesToTry(
  { local, defines = {} }: TuneSpec,
  launch: Launch,
  kernel: Kernel,
  device: Device,
  scope: Scope,
): (Size[] | null)[] {
  const hasDefines = Object.keys(defines).length > 0;
  if (local || (hasDefines && launch.local)) return local ?? [null];
  // A size that is rounded up to the local one divides by any.
  const widest = withLocalSize(scope, [MOST_ITEMS, MOST_ITEMS, MOST_ITEMS]);
  const proposed = proposeLocalSizes(launch.global?.map((size) => sizeOf(size, widest)) ?? [], kernel, device);
  // Each is tried with every program, so fewer must do.
  return hasDefines ? proposed.filter((size) => !size || isCompact(size)) : proposed;
}
