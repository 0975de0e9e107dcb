import type { LaunchResult, RunResult, Timing } from "@clplay/protocol";

export const TIMED_BY_CLOCK = {
  severity: "note",
  message:
    "This driver's profiling stamps disagree with the clock, so the times are the clock's, and include the cost of launching and waiting.",
} as const;

export function summarize(samplesMs: number[]): Timing {
  const sorted = samplesMs.toSorted((a, b) => a - b);
  const quantile = (part: number) => {
    const at = (sorted.length - 1) * part;
    const [below = 0, above = 0] = [sorted[Math.floor(at)], sorted[Math.ceil(at)]];
    return below + (above - below) * (at % 1);
  };
  return {
    medianMs: quantile(0.5),
    minMs: quantile(0),
    maxMs: quantile(1),
    spreadMs: quantile(0.75) - quantile(0.25),
    count: sorted.length,
  };
}

type Measured = Pick<Timing, "medianMs"> & Partial<Timing>;

/** Whether the spread of the measurements does not tell two times apart. */
export const isWithinNoise = (a: Measured, b: Measured) =>
  Math.abs(a.medianMs - b.medianMs) <= ((a.spreadMs ?? 0) + (b.spreadMs ?? 0)) / 2;

export const sum = (numbers: number[]) => numbers.reduce((all, number) => all + number, 0);

export type UntimedLaunch = Pick<LaunchResult, "kernel" | "global" | "local">;

/** Each sample has a time for each launch. */
export const launchResultsOf = (
  launches: UntimedLaunch[],
  samples: number[][],
  touched: (number | undefined)[] = [],
  areSteps = false,
): LaunchResult[] =>
  launches.map((launch, at) => {
    const own = samples.map((times) => times[at] ?? 0);
    const timing = { ...summarize(own), ...(areSteps && own.length > 1 && { meanStepMs: sum(own) / own.length }) };
    const bytes = touched[at];
    const isKnown = bytes !== undefined && timing.medianMs > 0;
    return { ...launch, ...timing, ...(isKnown && { bytes, gigabytesPerSecond: bytes / timing.medianMs / 1e6 }) };
  });

/**
 * The time of all launches together: the median of the sums, which is not the sum of the medians. Steps, unlike
 * repeats, may do different work, and a median would leave the heavy ones out.
 */
export function totalOf(samples: number[][], isRepeated: boolean): RunResult["total"] {
  const sums = samples.map(sum);
  if (!isRepeated && sums.length > 1) return { ...summarize(sums), meanMs: sum(sums) / sums.length };
  return (samples[0]?.length ?? 0) > 1 ? summarize(sums) : undefined;
}

export function formatDuration(ms: number): string {
  const [value, unit] = ms >= 1000 ? [ms / 1000, "s"] : ms >= 1 ? [ms, "ms"] : [ms * 1000, "µs"];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

/** What a time is of. One sample has neither a median nor a spread. */
export const describeSamples = ({ count, spreadMs }: Pick<Timing, "count" | "spreadMs">) =>
  count > 1 ? `median of ${count}, spread ${formatDuration(spreadMs)}` : "one run";

export const describeTiming = (timing: Timing & { meanMs?: number }) =>
  timing.meanMs !== undefined
    ? `${formatDuration(timing.meanMs)} a step, mean of ${timing.count}`
    : `${formatDuration(timing.medianMs)}${timing.count > 1 ? "" : ","} ${describeSamples(timing)}`;
