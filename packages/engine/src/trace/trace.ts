import { actionsFor, Spans, stepsOf, TraceRecord } from "@clplay/experiment/trace";
import type { TraceOutcome } from "@clplay/jobs/trace";
import {
  badInput,
  type CallOptions,
  ClplayError,
  limits,
  type ParamsOf,
  type RecordedTrace,
  type ResultOf,
  type TraceChoice,
} from "@clplay/protocol";
import { builtOrThrow } from "../build/built.ts";
import type { Engine } from "../engine.ts";
import { type Launchable, type LaunchOptions, planJobOf, type RunOrder, withDocument } from "../run/launchable.ts";
import { watching } from "../run/oclgrind.ts";
import { buildToRun } from "../run/run.ts";
import { isOpen } from "../run/watch/fit.ts";
import { glance } from "../run/watch/inspection.ts";
import { caveatsOf } from "./caveats.ts";
import { tracedProgram } from "./program.ts";

export type TraceOptions = LaunchOptions & CallOptions & TraceChoice & Pick<ParamsOf<"trace">, "watch" | "runId">;

/** Whether any launch comes before the traced one. */
function replays({ project: { document } }: Launchable, { element, launch, step }: TraceChoice): boolean {
  return element ? (document.launches?.length ?? 0) > 1 || (document.steps ?? 1) !== 1 : Boolean(launch || step);
}

/** With the arguments that a run would have. */
async function prepared(engine: Engine, open: Launchable, options: TraceOptions) {
  const { watch = true, signal, timeoutSeconds } = options;
  const looksFirst = watch && open.target.device.type !== "simulator" && (isOpen(open) || replays(open, options));
  const { setup = {}, isSound } = looksFirst
    ? await glance(engine, open, { signal, timeoutSeconds })
    : { isSound: true };
  return { built: withDocument(open, setup), mayRunOwn: isSound };
}

export async function buildToTrace(engine: Engine, order: RunOrder, options: TraceOptions): Promise<Launchable> {
  // The simulator's own search for races would only slow it down.
  const target = order.target.device.type === "simulator" ? watching(order.target, []) : order.target;
  return builtOrThrow(await buildToRun(engine, { ...order, target }, { ...options, watch: true, on: undefined }));
}

/** Records one work-item on its device, at the launch's real size. */
export async function record(engine: Engine, open: Launchable, options: TraceOptions): Promise<RecordedTrace> {
  const { item, launch, step, element, aim, signal, timeoutSeconds = limits.runSeconds } = options;
  if (element && (item ?? launch ?? step) !== undefined)
    throw badInput("Choose an element, or else a work-item with its launch and step.");
  const { table, writesUnseen, ...program } = await tracedProgram(engine, open, signal);
  const actions = aim && actionsFor(table, { ...aim, file: aim.file ?? open.program.file });
  const { built, mayRunOwn } = await prepared(engine, open, options);
  const { device, pool } = built.target;
  const job = {
    ...planJobOf(built),
    ...program,
    ...{ item, launch, step, element, actions, mayRunOwn },
    iterations: aim?.iterations,
    slots: table.slots,
    objects: table.objects.length,
    budgetMs: timeoutSeconds * (element ? 250 : 50),
  };
  const jobOptions = {
    doing: `tracing ${built.program.file}`,
    role: "run",
    program: built.program.job.key,
    timeoutSeconds,
    signal,
    // The simulator's limit on reports counts over a process's whole life.
    isLast: (outcome?: TraceOutcome) => outcome?.isTainted || (device.type === "simulator" && replays(built, options)),
  } as const;
  const outcome = await engine.scheduler.turnsOn(device).timed(() => pool.run("trace", job, jobOptions), signal);
  if (!outcome) {
    const name = `${element?.buffer}[${element?.index.join(", ")}]`;
    const rest = writesUnseen
      ? "but a built-in function whose writes are not followed may"
      : "so it still holds its input";
    throw new ClplayError("notFound", `No work-item writes ${name}, ${rest}.`);
  }
  const { setup, kernel, elementSizes, hit, cutAfter, bytes } = outcome;
  return {
    device: device.id,
    kernel,
    item: outcome.item,
    launch: outcome.launch,
    step: outcome.step,
    element: outcome.element && { name: outcome.element.name, values: outcome.element.values },
    truncated: outcome.lost > 0 || outcome.isStopped || undefined,
    diagnostics: caveatsOf(engine.store, outcome, options),
    ...{ setup, table, elementSizes, hit, cutAfter, bytes },
  };
}

export function withSteps(recorded: RecordedTrace, spans = new Spans(new TraceRecord(recorded))): ResultOf<"trace"> {
  const { table: _table, elementSizes: _sizes, hit: _hit, cutAfter: _cut, bytes: _bytes, ...traced } = recorded;
  return { ...traced, steps: stepsOf(spans) };
}
