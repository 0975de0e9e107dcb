import type { Counts, LaunchResult } from "@clplay/protocol";

export type Timed = Pick<LaunchResult, "medianMs" | "meanStepMs">;

/** Counts are those of all steps, whose work can differ. */
export const stepMs = ({ medianMs, meanStepMs }: Timed) => meanStepMs ?? medianMs;

/** In 10⁹ a second. */
export const rateOf = (count: number, steps: number, timed: Timed) => count / steps / stepMs(timed) / 1e6;

/** An estimate gives no rate, which would pass for a measured one. */
export const withFlopRate = <Launch extends LaunchResult>(launch: Launch, counts?: Counts): Launch =>
  counts?.isExact && counts.flops > 0 && stepMs(launch) > 0
    ? { ...launch, gigaflopsPerSecond: rateOf(counts.flops, counts.steps, launch) }
    : launch;

export const formatRate = (rate: number) =>
  rate < 0.001 ? "<0.001" : Number(rate.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 5 });
