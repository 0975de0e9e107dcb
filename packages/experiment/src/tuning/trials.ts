import type { ClDocument, Configuration, Launch, Setup, Size, Trial, TuneResult } from "@clplay/protocol";
import { parseOptions } from "@clplay/source/options";
import { isWithinNoise } from "../data/index.ts";
import { toCsv } from "../data-files/index.ts";
import { scopeOf } from "../expression/index.ts";
import { sizeOf } from "../plan/index.ts";

export type TimedTrial = Trial & { medianMs: number };

export const OUTCOME_LABELS: Record<Trial["outcome"], string> = {
  timed: "matches",
  checked: "not timed yet",
  wrong: "wrong result",
  invalid: "left out",
  buildFailed: "did not build",
  crashed: "crashed",
  timedOut: "timed out",
};

/** The right ones that have a time, from the fastest. */
export const ranked = (trials: Trial[]) =>
  trials
    .filter((trial): trial is TimedTrial => trial.ok && trial.medianMs !== undefined)
    .sort((a, b) => a.medianMs - b.medianMs || Number(b.finalist ?? 0) - Number(a.finalist ?? 0));

/** The winner so far, and those that the spread of the measurements does not tell from it. */
export function leadersOf(trials: Trial[]): Pick<TuneResult, "best" | "ties"> {
  const [best, ...others] = ranked(trials);
  if (!best) return { best: null, ties: [] };
  const { index, defines, local, medianMs } = best;
  const isTie = (other: TimedTrial) => isWithinNoise(other, best);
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
  if (start?.index === best.index) return ", which is the starting configuration";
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

/** The winner's local size as the sweep's list spells it, so that it goes on following the defines. */
export function spelledLocal(document: ClDocument, local: number[], defines: Configuration["defines"]): Size[] {
  const scope = scopeOf(parseOptions(document.options ?? "").defines, document.defines ?? {}, defines);
  function isWinner(sizes: Size[]): boolean {
    try {
      return String(sizes.map((size) => sizeOf(size, scope))) === String(local);
    } catch {
      // Another entry may have no size with these defines.
      return false;
    }
  }
  return document.tune?.local?.find(isWinner) ?? local;
}

const workOf = ({ kernel, global, offset, args = [] }: Launch) =>
  JSON.stringify([kernel, global, offset, args.map(({ buffer, value, expr }) => [buffer, value, expr])]);

/** Finds the launch that was at `at` among launches that may have been edited since. -1 if it cannot be told. */
export function sameLaunchIn(now: Launch[], before: Launch[], at: number): number {
  const swept = before[at];
  if (!swept) return -1;
  for (const keyOf of [workOf, ({ kernel }: Launch) => kernel]) {
    const [was = [], is = []] = [before, now].map((launches) =>
      launches.flatMap((launch, index) => (keyOf(launch) === keyOf(swept) ? index : [])),
    );
    if (was.length === is.length) return is[was.indexOf(at)] ?? -1;
  }
  return -1;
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
