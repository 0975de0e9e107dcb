import { withFlopRate } from "@clplay/experiment/data";
import {
  adviceFor,
  boundOf,
  type Line,
  largerOf,
  linesOf,
  modelAccess,
  modelDecision,
  USUAL_MODEL,
} from "@clplay/experiment/profile";
import { DISOWNED, withJudgement } from "@clplay/experiment/verdict";
import {
  badInput,
  ClplayError,
  type Diagnostic,
  isErrorOf,
  type LaneModel,
  type ParamsOf,
  type Peaks,
  type ProfiledLaunch,
  type ProfileResult,
  type RunResult,
} from "@clplay/protocol";
import { optionsOf } from "@clplay/source/options";
import { isBuilt } from "../build/built.ts";
import type { Engine } from "../engine.ts";
import type { Launchable, RunOrder } from "../run/launchable.ts";
import { buildToRun, type RunOptions, runAndWatch } from "../run/run.ts";
import type { Watched } from "../run/watch/watch.ts";
import { countedLaunches, profilerFor, remember } from "./counts.ts";
import { peaksOf } from "./peaks.ts";

export type ProfileOptions = Omit<RunOptions, "check" | "watch"> & Pick<ParamsOf<"profile">, "remeasure">;

/** A GPU that does not tell its lanes still asks for work-groups that are a multiple of them. */
function modelFor({ target, kernels }: Launchable, { launches }: RunResult, peaks?: Peaks): LaneModel {
  const multiple = kernels.find(({ name }) => name === launches[0]?.kernel)?.preferredMultiple ?? 0;
  const own = target.device.type === "gpu" && multiple >= 4 && multiple <= 128 ? multiple : USUAL_MODEL.lanes;
  return { ...USUAL_MODEL, lanes: peaks?.lanes ?? own, banks: peaks?.banks ?? USUAL_MODEL.banks };
}

function lineFinder({ profiled }: Watched, main: string): (offset: number) => Line {
  return (start) => {
    const place = profiled?.toUserPlace(profiled.map.linesOf({ start, end: start + 1 })[0] ?? {});
    return { file: place?.file ?? main, line: place?.line ?? 1 };
  };
}

function profiledLaunches(built: Launchable, run: RunResult, watched: Watched, model: LaneModel, peaks?: Peaks) {
  const counted = countedLaunches(watched, model.lanes, run.checks.find(({ reason }) => reason === DISOWNED)?.reason);
  const lineAt = lineFinder(watched, built.project.document.main);
  remember(built, watched, counted);
  return counted.flatMap(({ counts, facts, scale, groups, groupSize }, at): ProfiledLaunch | [] => {
    const timed = run.launches[at];
    if (!timed) return [];
    const { bytesRead, bytesWritten, steps } = counts;
    const accesses = facts.accesses.map((access) => modelAccess(access, model));
    const decisions = facts.decisions.flatMap(modelDecision);
    const touchedBytes = timed.bytes && (timed.bytes * steps) / scale;
    const subject = {
      facts,
      accesses,
      decisions,
      model,
      device: built.target.device,
      peaks,
      groups,
      groupSize,
      touchedBytes,
      isLocalSet: timed.local !== undefined,
    };
    const footprint = timed.bytes ?? Math.min((bytesRead + bytesWritten) / steps, watched.watch.bytes);
    return {
      ...withFlopRate(timed, counts),
      ...counts,
      groups,
      sampledItems: facts.sampledItems,
      lines: linesOf(facts, accesses, decisions, scale, lineAt),
      advice: adviceFor(subject, lineAt),
      bound: peaks && timed.medianMs > 0 ? boundOf(counts, timed, footprint, peaks) : undefined,
    };
  });
}

/** Turns what went wrong into a diagnostic, unless the user has cancelled. */
function asDiagnostic(error: unknown, severity: Diagnostic["severity"], lead: string): Diagnostic {
  if (isErrorOf(error, "cancelled") || !(error instanceof ClplayError)) throw error;
  return { severity, message: `${lead} ${error.message}` };
}

/** A run whose watched kernels also count. Its times and values are those of the user's own program, as in any run. */
export async function profile(engine: Engine, order: RunOrder, options: ProfileOptions): Promise<ProfileResult> {
  const { device } = order.target;
  if (device.type === "simulator")
    throw badInput("The simulator's times say nothing, so a profile needs another device.");
  const built = await buildToRun(engine, order, options);
  const { result, watched } = await runAndWatch(engine, built, { ...options, profilerFor: profilerFor(built, true) });
  const noted = (...diagnostics: Diagnostic[]) => ({ ...withJudgement(result, { diagnostics }), launches: [] });
  if (!isBuilt(built) || !result.runId) return noted();
  const FAILED = "The profile could not be made.";
  if (!watched)
    return noted({
      severity: "error",
      message: `${FAILED} ${result.checks.find(({ name }) => name === "bounds")?.reason}`,
    });

  const warnings: Diagnostic[] = [];
  const onMeasuring = () => options.on?.progress?.({ phase: "Measuring the device", done: 0, total: 1 });
  const peaks = await peaksOf(engine, order.target, { ...options, onMeasuring }).catch(
    (error) => void warnings.push(asDiagnostic(error, "warning", "The device's peaks could not be measured.")),
  );
  const model = modelFor(built, result, peaks);
  try {
    const launches = profiledLaunches(built, result, watched, model, peaks);
    const { document } = built.project;
    const { setup, bytes } = watched.watch;
    const mostBytes = Math.min(device.maxAllocationBytes, device.globalMemoryBytes / 4);
    const { defines } = optionsOf(document, device);
    const larger = peaks && largerOf({ document, defines, setup, launches, bytes, mostBytes, peaks });
    return { ...noted(...warnings), launches, model, peaks, larger };
  } catch (error) {
    return noted(asDiagnostic(error, "error", FAILED));
  }
}
