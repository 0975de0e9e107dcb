import type { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import { createEngine } from "@clplay/engine/engine";
import { tune as sweep } from "@clplay/engine/tune/tune";
import { formatDuration } from "@clplay/experiment/data";
import { describeConfiguration, ranked, trialsAsCsv } from "@clplay/experiment/tuning";
import { badInput, ClplayError, isErrorOf, type TuneResult } from "@clplay/protocol";
import { extensionOf } from "@clplay/protocol/paths";
import type { LaunchFlags } from "../flags.ts";
import { readInput } from "../input.ts";
import { launchOptionsOf } from "../launch-flags.ts";
import { selectDevices } from "../select-devices.ts";
import { complain, EXIT, print, printJson, printTable, showProgress, styled } from "../terminal.ts";
import { writeOutput } from "../write-file.ts";

function printTuning({ trials, best, ties, spaceSize, startMs }: TuneResult) {
  const timed = ranked(trials);
  const rows = [...timed, ...trials.filter((trial) => !timed.some(({ index }) => index === trial.index))].map(
    (trial) => {
      const { medianMs, spreadMs = 0, count, outcome, message } = trial;
      const times =
        trial.ok && medianMs !== undefined
          ? [formatDuration(medianMs), formatDuration(spreadMs), String(count)]
          : ["", "", ""];
      return [
        describeConfiguration(trial),
        ...times,
        outcome === "timed" ? "" : `${outcome}${message ? `: ${message.split("\n")[0]}` : ""}`,
      ];
    },
  );
  printTable([["CONFIGURATION", "MEDIAN", "SPREAD", "RUNS", ""], ...rows]);
  if (spaceSize > trials.length) print(`${trials.length} of ${spaceSize} configurations were tried.`);
  if (!best)
    return print(
      styled("red", "FAILED"),
      trials.some(({ ok }) => ok) ? " Nothing was timed." : " No configuration gave the right result.",
    );
  const gain = startMs ? `, ${(startMs / best.medianMs).toFixed(2)} times the speed of the starting configuration` : "";
  print(styled("green", "BEST"), ` ${describeConfiguration(best)}: ${formatDuration(best.medianMs)}${gain}`);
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
  flags: LaunchFlags & { budget?: number; output?: string },
): Promise<number> {
  const engine = createEngine(catalog);
  const input = await readInput(argument, flags);
  const [target, ...others] = await selectDevices(catalog, flags.device, input.project.document.device);
  if (others.length > 0) throw badInput("tune needs one device.");
  const { project } = input;
  const { document } = project;
  const budget = flags.budget || document.tune?.budget;
  const stop = new AbortController();
  // Ctrl+C keeps what has been measured.
  process.once("SIGINT", () => stop.abort(new ClplayError("cancelled", "Cancelled.")));
  const seen = new Set<number>();
  let total = 0;
  let result: TuneResult;
  try {
    result = await sweep(
      engine,
      { project: { ...project, document: { ...document, tune: { ...document.tune, budget } } }, target },
      {
        signal: stop.signal,
        ...launchOptionsOf(flags),
        on: {
          started: (started) => {
            total = started.total;
          },
          trial: (trial) =>
            showProgress(
              `${seen.add(trial.index).size} of ${total} checked; ${trial.outcome} ${describeConfiguration(trial)}`,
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
  if (flags.output)
    writeOutput(
      flags.output,
      extensionOf(flags.output) === "csv" ? trialsAsCsv(result.trials) : `${JSON.stringify(result, null, 2)}\n`,
    );
  if (flags.json) printJson(result);
  else printTuning(result);
  return result.best ? EXIT.done : EXIT.failed;
}
