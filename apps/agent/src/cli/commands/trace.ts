import { BuildFailure } from "@clplay/engine/build/built";
import type { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import { createEngine } from "@clplay/engine/engine";
import { withDocument } from "@clplay/engine/run/launchable";
import { buildToTrace, record, withSteps } from "@clplay/engine/trace/trace";
import {
  aimFrom,
  choiceFrom,
  describeSteps,
  describeTraced,
  Pairing,
  Spans,
  TraceRecord,
} from "@clplay/experiment/trace";
import { badInput, isErrorOf, type Setup, type TraceChoice, textFilesOf } from "@clplay/protocol";
import type { LaunchFlags } from "../flags.ts";
import { readInput } from "../input.ts";
import { launchOptionsOf } from "../launch-flags.ts";
import { printDiagnostics, withUserNames } from "../print-diagnostics.ts";
import { printSteps, printTracedSource } from "../print-trace.ts";
import { selectDevices } from "../select-devices.ts";
import { complain, EXIT, print, printJson, styled } from "../terminal.ts";

interface TraceFlags extends LaunchFlags, Pick<TraceChoice, "launch" | "step"> {
  item?: string;
  element?: string;
  line?: string;
  iterations?: string;
  steps?: boolean;
}

function choiceOf({ item, element, launch, step, line, iterations }: TraceFlags): TraceChoice {
  if (item !== undefined && element !== undefined) throw badInput("Give --item or --element, not both.");
  if (iterations !== undefined && line === undefined) throw badInput("--iterations needs the loop's --line.");
  const typed = item ?? element;
  const choice = typed === undefined ? {} : choiceFrom(typed);
  if (element !== undefined && !choice.element) throw badInput(`--element takes NAME[INDEX], not "${element}".`);
  return {
    ...choice,
    launch: launch && launch - 1,
    step,
    aim: line === undefined ? undefined : aimFrom(line, iterations),
  };
}

/** Several devices get the first one's arguments and work-item, and are held against its trace. */
export async function trace(catalog: DeviceCatalog, argument: string, flags: TraceFlags): Promise<number> {
  const engine = createEngine(catalog);
  let choice = choiceOf(flags);
  const { project, label, userName } = await readInput(argument, flags);
  const targets = await selectDevices(catalog, flags.device, project.document.device);
  const options = launchOptionsOf(flags);
  const results = [];
  let first: { record: TraceRecord; setup: Setup; device: string } | undefined;
  for (const target of targets) {
    try {
      const built = await buildToTrace(engine, { project, target }, options);
      const texts = { ...textFilesOf(project.document), ...built.program.sources.files };
      const { aim } = choice;
      const file = Object.keys(texts).find((name) => userName(name) === aim?.file) ?? aim?.file;
      const wanted = { ...options, ...choice, aim: aim && { ...aim, file } };
      const recorded = await record(engine, withDocument(built, first?.setup ?? {}), wanted);
      const spans = new Spans(new TraceRecord(recorded));
      const pairing = first && new Pairing(spans.record, first.record);
      const comparison = pairing?.describe(`on ${first?.device}`);
      first ??= { record: spans.record, setup: recorded.setup, device: target.device.name };
      choice = { aim, item: recorded.item, launch: recorded.launch, step: recorded.step };
      if (flags.json) {
        const { steps, ...traced } = withSteps(recorded, spans);
        const differing = pairing?.firstDifference;
        const firstDifference = pairing && (differing === undefined ? null : spans.stepOf(differing));
        const named = steps.map((step) => ({ ...step, file: step.file && userName(step.file) }));
        results.push({ ...traced, steps: named, firstDifference });
        continue;
      }
      print(styled("bold", describeTraced(recorded)), `, on ${target.device.name}: ${describeSteps(spans.count)}`);
      if (spans.count === 0) print("It runs no statement where the trace is aimed.");
      if (flags.steps || aim) printSteps(spans, userName);
      else printTracedSource(spans, texts, userName);
      printDiagnostics(recorded.diagnostics, label);
      if (comparison) print(styled("yellow", comparison));
    } catch (error) {
      if (!isErrorOf(error, "failed", "notFound")) throw error;
      const diagnostics = withUserNames(error instanceof BuildFailure ? error.result.diagnostics : [], userName);
      if (flags.json) printJson({ results, error: { message: error.message }, diagnostics });
      else if (diagnostics.length > 0) printDiagnostics(diagnostics, label);
      else complain(error.message);
      return EXIT.failed;
    }
  }
  if (flags.json) printJson({ results });
  return EXIT.done;
}
