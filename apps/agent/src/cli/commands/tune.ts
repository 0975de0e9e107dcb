import type { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import { createEngine } from "@clplay/engine/engine";
import { tune as sweep } from "@clplay/engine/tune/tune";
import { describeSamples, formatDuration } from "@clplay/experiment/data";
import { adviceOn, describeConfiguration, describeGain, ranked, trialsAsCsv } from "@clplay/experiment/tuning";
import {
  badInput,
  ClplayError,
  isErrorOf,
  type Launch,
  messageOf,
  type Tolerance,
  type Trial,
  type TuneResult,
} from "@clplay/protocol";
import { extensionOf } from "@clplay/protocol/paths";
import { type LaunchFlags, toleranceOf } from "../flags.ts";
import { readInput } from "../input.ts";
import { launchOptionsOf } from "../launch-flags.ts";
import { outputsBeside } from "../launch-outputs.ts";
import { printDiagnostics, withUserNames } from "../print-diagnostics.ts";
import { applyWinner, checkApplicable, headerWriter } from "../save-winner.ts";
import { selectDevices } from "../select-devices.ts";
import { complain, EXIT, print, printJson, printTable, showProgress, styled } from "../terminal.ts";

function rowOf(trial: Trial): string[] {
  const { ok, medianMs, count = 0, spreadMs = 0, outcome, message, isStart } = trial;
  const name = `${describeConfiguration(trial)}${isStart ? " (start)" : ""}`;
  if (!ok || medianMs === undefined) return [name, "", `${outcome}${message ? `: ${message.split("\n")[0]}` : ""}`];
  return [name, formatDuration(medianMs), describeSamples({ count, spreadMs })];
}

function printTuning(result: TuneResult, label: string) {
  const { trials, best, ties, spaceSize } = result;
  printTable([["CONFIGURATION", "TIME", ""], ...[...new Set([...ranked(trials), ...trials])].map(rowOf)]);
  printDiagnostics([...result.diagnostics, ...adviceOn(trials, "tune")], label);
  if (spaceSize > trials.length) print(`${trials.length} of ${spaceSize} configurations were tried.`);
  if (!best)
    return print(
      styled("red", "FAILED"),
      trials.some(({ ok }) => ok)
        ? " Nothing was timed."
        : " No configuration gave a result that is known to be right.",
    );
  print(
    styled("green", "BEST"),
    ` ${describeConfiguration(best)}: ${formatDuration(best.medianMs)}${describeGain(result)}`,
  );
  if (ties.length > 0)
    print(
      `Within noise of it: ${trials
        .filter(({ index }) => ties.includes(index))
        .map(describeConfiguration)
        .join("; ")}`,
    );
}

export async function tune(
  catalog: DeviceCatalog,
  argument: string,
  flags: LaunchFlags &
    Tolerance & { budget?: number; watch: boolean; output?: string; apply?: boolean; header?: string },
): Promise<number> {
  const engine = createEngine(catalog);
  const input = await readInput(argument, flags);
  const outputs = outputsBeside(argument, input, flags);
  if (flags.apply) checkApplicable(argument, input, flags);
  const writeHeader = flags.header === undefined ? undefined : headerWriter(flags.header);
  const [target, ...others] = await selectDevices(catalog, flags.device, input.project.document.device);
  if (others.length > 0) throw badInput("tune needs one device.");
  const { project } = input;
  const { document } = project;
  const budget = flags.budget || document.tune?.budget;
  const stop = new AbortController();
  // Ctrl+C keeps what has been measured.
  process.once("SIGINT", () => stop.abort(new ClplayError("cancelled", "Cancelled.")));
  const seen = new Set<number>();
  let swept = { total: 0, launch: 0, launches: [] as Launch[] };
  let result: TuneResult;
  try {
    result = await sweep(
      engine,
      { project: { ...project, document: { ...document, tune: { ...document.tune, budget } } }, target },
      {
        signal: stop.signal,
        ...launchOptionsOf(flags),
        watch: flags.watch,
        tolerance: toleranceOf(flags),
        on: {
          started: (started) => {
            swept = started;
          },
          trial: (trial) =>
            showProgress(
              `${seen.add(trial.index).size} of ${swept.total} checked; ${trial.outcome} ${describeConfiguration(trial)}`,
            ),
        },
      },
    );
  } catch (error) {
    if (!isErrorOf(error, "failed")) throw error;
    if (flags.json) printJson({ best: null, trials: [], message: error.message });
    else complain(error.message);
    return EXIT.failed;
  }
  showProgress("");
  result.diagnostics = withUserNames(result.diagnostics, input.userName);
  const { output: path } = flags;
  const content =
    extensionOf(path ?? "") === "csv" ? trialsAsCsv(result.trials) : `${JSON.stringify(result, null, 2)}\n`;
  if (flags.json) printJson(result);
  else printTuning(result, input.label);

  const { best, startMs = Infinity } = result;
  const isKept = flags.apply || writeHeader;
  const doubt = stop.signal.aborted
    ? "the sweep was cut short"
    : best && startMs < best.medianMs && "the starting configuration is faster";
  if (isKept && best && doubt) complain(`The winner was not written, since ${doubt}.`);
  const winner = doubt ? null : best;
  const writes = [
    path !== undefined && (() => outputs.write({ path, content })),
    winner && flags.apply && (async () => applyWinner(argument, winner, swept)),
    winner && writeHeader && (() => writeHeader(winner, target.device.name)),
  ];
  // A failed write must not cost the other results too.
  let status: number = best ? EXIT.done : EXIT.failed;
  for (const write of writes)
    if (write)
      await write().catch((error) => {
        complain(messageOf(error));
        status = EXIT.usage;
      });
  if (winner && isKept && status === EXIT.done && !flags.json)
    print(`Wrote it to ${[flags.apply && argument, flags.header].filter(Boolean).join(" and ")}.`);
  return status;
}
