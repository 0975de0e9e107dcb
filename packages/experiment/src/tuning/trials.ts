import type { ClDocument, Configuration, Setup, Trial, TuneResult } from "@clplay/protocol";
import { toCsv } from "../data-files/index.ts";

export type TimedTrial = Trial & { medianMs: number };

/** The right ones that have a time, from the fastest. */
export const ranked = (trials: Trial[]) =>
  trials
    .filter((trial): trial is TimedTrial => trial.ok && trial.medianMs !== undefined)
    .sort((a, b) => a.medianMs - b.medianMs || Number(b.finalist ?? 0) - Number(a.finalist ?? 0));

/** The winner so far, and those that the spread of the measurements does not tell from it. */
export function leadersOf(trials: Trial[]): Pick<TuneResult, "best" | "ties"> {
  const [best, ...others] = ranked(trials);
  if (!best) return { best: null, ties: [] };
  const { index, defines, local, medianMs, spreadMs = 0 } = best;
  const isTie = (other: TimedTrial) => other.medianMs - medianMs <= (spreadMs + (other.spreadMs ?? 0)) / 2;
  return { best: { index, defines, local, medianMs }, ties: others.filter(isTie).map((other) => other.index) };
}

/** How the winner compares with the starting configuration, as a clause that follows its time. */
export function describeGain({
  best,
  ties,
  trials,
  startMs,
}: Pick<TuneResult, "best" | "ties" | "trials" | "startMs">) {
  if (!best || !startMs) return "";
  const gain = `, ${(startMs / best.medianMs).toFixed(2)} times the speed of the starting configuration`;
  const start = trials.find(({ isStart }) => isStart);
  if (start?.index === best.index) return `${gain}, which it is`;
  if (start && ties.includes(start.index)) return `${gain}, and within noise of it`;
  return startMs < best.medianMs ? `${gain}, which is the one to keep` : gain;
}

export const describeConfiguration = ({ defines, local }: Configuration) =>
  [
    ...Object.entries(defines).map(([name, value]) => `${name}=${value}`),
    ...(local ? [`local ${local.join("×")}`] : []),
  ].join(" ") || "as it stands";

/** The document with a configuration's defines, and its local size in one launch. */
export function withConfiguration(
  document: ClDocument,
  setup: Setup,
  launch: number,
  { defines, local }: Configuration,
): ClDocument & Setup {
  const launches = setup.launches.map((other, at) => (at === launch && local ? { ...other, local } : other));
  return { ...document, defines: { ...document.defines, ...defines }, buffers: setup.buffers, launches };
}

export function trialsAsCsv(trials: Trial[]): string {
  const names = Object.keys(trials[0]?.defines ?? {});
  const rows = trials.map(({ defines, local, outcome, medianMs = "", spreadMs = "", count = "", message = "" }) => [
    ...names.map((name) => defines[name] ?? ""),
    local?.join("x") ?? "",
    outcome,
    medianMs,
    spreadMs,
    count,
    message,
  ]);
  return toCsv([[...names, "local", "outcome", "medianMs", "spreadMs", "count", "message"], ...rows]);
}
