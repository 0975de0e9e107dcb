import type { Bound, Counts, Peaks } from "@clplay/protocol";
import { formatBytes } from "@clplay/protocol/limits";
import { formatDuration, formatRate, rateOf, stepMs, type Timed } from "../data/index.ts";

/** Below so many times the cost of a launch, that cost hides the rest. */
export const LEAST_LAUNCHES = 4;
/** Without fused multiply-adds, half the arithmetic peak is all that there is. */
const NEAR = { arithmetic: 0.4, memory: 0.6 };

const percent = (share: number) => (share < 0.01 ? "under 1%" : `${Math.round(100 * share)}%`);

/** `footprint` has the bytes that one step must move at the least. */
export function boundOf(counts: Counts, timed: Timed, footprint: number, peaks: Peaks): Bound {
  const { gigaflopsPerSecond: single, doubleGigaflopsPerSecond: double = single, gigabytesPerSecond, launchMs } = peaks;
  const { flops, doubleFlops, bytesRead, bytesWritten, steps } = counts;
  const ms = stepMs(timed);
  const arithmeticShare =
    rateOf(flops - doubleFlops, steps, timed) / single + rateOf(doubleFlops, steps, timed) / double;
  const memoryShare = rateOf(footprint, 1, timed) / gigabytesPerSecond;
  const fitsCache = footprint > 0 && footprint <= peaks.cacheBytes;
  const bound = (kind: Bound["kind"], ...sentences: (string | false)[]) => ({
    kind,
    message: sentences.filter(Boolean).join(" "),
    arithmeticShare,
    memoryShare,
    fitsCache,
  });

  if (ms < LEAST_LAUNCHES * launchMs)
    return bound(
      "launch",
      `Too small to tell: it takes ${formatDuration(ms)}, and a kernel that does nothing takes ${formatDuration(launchMs)}.`,
    );
  const ofArithmetic = `${percent(arithmeticShare)} of the arithmetic peak`;
  const ofMemory = `${percent(memoryShare)} of the memory's bandwidth`;
  if (arithmeticShare >= NEAR.arithmetic && (fitsCache || arithmeticShare >= memoryShare))
    return bound(
      "arithmetic",
      `Bound by arithmetic: it reaches ${ofArithmetic}.`,
      arithmeticShare > 1.1
        ? "So the compiler has removed some operations, or the peak was measured on a busy device."
        : "Only fewer or narrower operations will make it much faster.",
    );
  const inCache = `Its ${formatBytes(footprint)} fit in the cache of about ${formatBytes(peaks.cacheBytes)}, so a larger run may be slower for each byte.`;
  if (memoryShare >= NEAR.memory)
    return fitsCache
      ? bound("cache", `Bound by moving data: it reaches ${ofMemory}.`, inCache)
      : bound("memory", `Bound by memory: it reaches ${ofMemory}.`, "Only fewer bytes will make it much faster.");
  const asked = rateOf(bytesRead + bytesWritten, steps, timed);
  const calls = counts.functions > flops / 10;
  return bound(
    "neither",
    flops > 0
      ? `Below both roofs: it reaches ${ofArithmetic} and ${ofMemory}.`
      : `Below the roof: it reaches ${ofMemory}.`,
    asked >= NEAR.memory * gigabytesPerSecond &&
      `It asks for the same bytes many times, ${formatRate(asked)} GB/s in all, so the caches are its likely limit.`,
    calls && "Its math functions are not among the flops, and may be what takes the time.",
    fitsCache && inCache,
  );
}
