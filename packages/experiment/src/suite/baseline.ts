import type { Device, RunResult, Timing } from "@clplay/protocol";
import { formatDuration, isWithinNoise, summarize } from "../data/index.ts";

export type CaseTime = Pick<Timing, "medianMs" | "spreadMs">;

/** Waking a CPU's threads differs by this much from one process to the next, which no spread within one process shows. */
const LEAST_NOISE_MS = { gpu: 0.005, other: 0.1 };

/** The time of a whole run, or of its mean step. The steps may do different work, so their spread is no noise. */
function timeOfRun({ total, launches: [only] }: RunResult): CaseTime {
  if (total?.meanMs !== undefined) return { medianMs: total.meanMs, spreadMs: 0 };
  const { medianMs = 0, spreadMs = 0 } = total ?? only ?? {};
  return { medianMs, spreadMs };
}

/** The noise is that between the runs or that within one, whichever is more. */
export function timeOfRuns(results: RunResult[]): CaseTime {
  const times = results.map(timeOfRun);
  const between = summarize(times.map(({ medianMs }) => medianMs));
  const within = summarize(times.map(({ spreadMs }) => spreadMs)).medianMs;
  const rounded = (ms: number) => Number(ms.toPrecision(4));
  return { medianMs: rounded(between.medianMs), spreadMs: rounded(Math.max(between.spreadMs, within)) };
}

/** Says how much slower it has become, if that is past both the threshold and the noise. */
export function slowdownOf(
  now: CaseTime,
  before: CaseTime,
  percent: number,
  { type }: Pick<Device, "type">,
): string | undefined {
  const more = now.medianMs - before.medianMs;
  const least = Math.max((before.medianMs * percent) / 100, LEAST_NOISE_MS[type === "gpu" ? "gpu" : "other"]);
  if (more <= least || isWithinNoise(now, before)) return undefined;
  const [took, had] = [now, before].map(
    ({ medianMs, spreadMs }) => `${formatDuration(medianMs)} (spread ${formatDuration(spreadMs)})`,
  );
  return `It takes ${took}, which is more than ${percent}% over the baseline's ${had}.`;
}
