import { type Diagnostic, formatBytes, hasErrors, type VariantResult } from "@clplay/protocol";
import { formatDuration } from "../data/index.ts";
import { formatShort } from "../profile/index.ts";
import { OUTCOME_LABELS } from "../tuning/index.ts";

const factor = (value: number) => (value < 1 ? value.toPrecision(2) : value.toFixed(value < 100 ? 2 : 0));

export function describeSpeedup({ outcome, speedup, speedupRange, withinNoise }: VariantResult): string {
  if (outcome !== "timed") return OUTCOME_LABELS[outcome];
  if (speedup === null) return "not known";
  if (!speedupRange) return "1×";
  return withinNoise ? "within noise" : `${factor(speedup)}× (${speedupRange.map(factor).join("–")})`;
}

const describeLaunches = ({ launches }: VariantResult) =>
  launches.map(({ global, local }) => `${global.join("×")}${local ? ` in ${local.join("×")}` : ""}`).join(", ");

const counted = ({ countsAreExact }: VariantResult, count: number | undefined, format: (count: number) => string) =>
  count === undefined ? undefined : `${countsAreExact ? "" : "about "}${format(count)}`;

const COLUMNS: [title: string, cell: (result: VariantResult) => string | undefined][] = [
  ["Variant", ({ name }) => name],
  ["Time", ({ medianMs }) => (medianMs === null ? undefined : formatDuration(medianMs))],
  ["Speed-up", describeSpeedup],
  ["Flops", (result) => counted(result, result.flops, formatShort)],
  ["Read", (result) => counted(result, result.bytesRead, formatBytes)],
  ["Written", (result) => counted(result, result.bytesWritten, formatBytes)],
  ["Registers", ({ registers }) => registers?.toString()],
  ["Local memory", ({ localBytes }) => (localBytes === undefined ? undefined : formatBytes(localBytes))],
  ["Launch", describeLaunches],
];

/** The name, the time and the speed-up. */
export const MAIN_COLUMNS = 3;

/** The headings, and a row for each variant. A further column that none has a value for is left out. */
export function tableOf(results: VariantResult[]): string[][] {
  const columns = COLUMNS.filter(([, cell], at) => at < MAIN_COLUMNS || results.some(cell));
  return [columns.map(([title]) => title), ...results.map((result) => columns.map(([, cell]) => cell(result) ?? ""))];
}

/** Why it failed, unless its diagnostics say that, and then those. */
export const notesOf = ({ message, diagnostics }: VariantResult): Diagnostic[] =>
  message && !hasErrors(diagnostics) ? [{ severity: "error", message }, ...diagnostics] : diagnostics;

/** What the table comes to, in a sentence. */
export function conclusionOf([first, ...others]: VariantResult[]): string {
  if (!first?.ok) return "Nothing was compared, since the first variant failed.";
  const timed = others.filter(({ speedup }) => speedup !== null).sort((a, b) => (b.speedup ?? 0) - (a.speedup ?? 0));
  const faster = timed.filter(({ speedup, withinNoise }) => (speedup ?? 0) > 1 && !withinNoise);
  const [best] = faster;
  if (timed.length === 0)
    return others.some(({ ok }) => ok)
      ? "Too little was timed to tell."
      : `No variant is known to match ${first.name}.`;
  if (!best) return `No variant that matches ${first.name} is faster beyond noise.`;
  const ties = faster.filter(({ speedupRange }) => (speedupRange?.[1] ?? 0) >= (best.speedupRange?.[0] ?? 0)).slice(1);
  const lead = `${best.name} matches ${first.name} and is ${factor(best.speedup ?? 0)} times as fast.`;
  return ties.length > 0 ? `${lead} Within noise of it: ${ties.map(({ name }) => name).join(", ")}.` : lead;
}
