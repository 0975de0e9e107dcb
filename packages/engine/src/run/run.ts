import { together, verdictOf, withJudgement } from "@clplay/experiment/verdict";
import { removeFolder, scratchFolder } from "@clplay/jobs/scratch";
import type { CallOptions, EventsOf, ParamsOf, RunResult } from "@clplay/protocol";
import { isBuilt, withBuildId } from "../build/built.ts";
import { doubtsOfBinary } from "../build/doubts.ts";
import type { PreparedProgram } from "../build/prepared-program.ts";
import type { Target } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";
import { withKnownRates } from "./known-counts.ts";
import {
  buildToLaunch,
  type Launchable,
  type LaunchableBuild,
  type LaunchOptions,
  type RunOrder,
  withDocument,
} from "./launchable.ts";
import { forCheck } from "./oclgrind.ts";
import { type ProgramOptions, runProgram } from "./program.ts";
import { judgeReplay } from "./replay.ts";
import { guessesOf } from "./watch/fit.ts";
import { inspect } from "./watch/inspection.ts";
import { startParsing } from "./watch/parse.ts";
import type { Watched, WatchOptions } from "./watch/watch.ts";

export interface RunOptions
  extends LaunchOptions,
    CallOptions<EventsOf<"run">>,
    Pick<WatchOptions, "profilerFor">,
    Pick<ParamsOf<"run">, "check" | "watch" | "repeats" | "values" | "frames"> {}

/** The simulator watches by itself. */
const isWatched = ({ device }: Target, { check, watch = true }: RunOptions) =>
  device.type !== "simulator" && (check || watch);

const NOT_RUN = {
  severity: "note",
  message:
    "The program itself was not run, since these faults could bring down or hang the device. So there are no values or times.",
} as const;

/** Builds in the worker that will run the program, so that the driver builds it once. */
export function buildToRun(engine: Engine, order: RunOrder, options: RunOptions): Promise<LaunchableBuild> {
  const { target } = order;
  if (!isWatched(target, options))
    return buildToLaunch(engine, options.check ? forCheck(order) : order, { ...options, role: "run" });
  const onPrepared = (program: PreparedProgram) => startParsing(engine, program, target);
  return buildToLaunch(engine, order, { ...options, role: "run", onPrepared });
}

const unfittedOf = (build: Launchable) => build.unfitted ?? guessesOf(build).names;

/** Nothing has shown that the guesses suit the kernels. */
const runUnwatched = (engine: Engine, build: Launchable, options: ProgramOptions) =>
  runProgram(engine, build, { ...options, guesses: unfittedOf(build) });

/** The rewritten kernels go first, since they survive what the user's own may not. */
async function runWatched(engine: Engine, build: Launchable, options: RunOptions) {
  let folder: string | undefined;
  try {
    const {
      judgement: found,
      isUnsafe,
      setup,
      coverage,
      touched,
      watched,
      conclude,
    } = await inspect(engine, build, options, () => (folder = scratchFolder("watch")));
    if (isUnsafe) return { outcome: { setup, coverage }, judgement: together(found, { diagnostics: [NOT_RUN] }) };
    const hasBadAccess = found.checks.some(({ name, outcome }) => name === "bounds" && outcome === "failed");
    const repeats = options.repeats ?? (options.check || hasBadAccess ? 0 : undefined);
    const isSeen = found.checks.some(({ name, outcome }) => name === "bounds" && outcome !== "skipped");
    const own = { ...options, repeats, hasBadAccess, touched, guesses: isSeen ? [] : unfittedOf(build) };
    const { outcome, judgement, execution } = await runProgram(engine, withDocument(build, setup ?? {}), own);
    return {
      outcome: { ...outcome, coverage },
      judgement: together(execution ? await conclude(execution) : found, judgement),
      watched,
    };
  } finally {
    if (folder) removeFolder(folder);
  }
}

/** A fault of the project, the kernel or the driver is a failed result. Only a cancelled run throws. */
export async function runAndWatch(
  engine: Engine,
  build: LaunchableBuild,
  options: RunOptions,
): Promise<{ result: RunResult; watched?: Watched }> {
  const { device } = build.target;
  const blank = {
    device: device.id,
    ...verdictOf({}),
    checks: [],
    output: "",
    diagnostics: [],
    launches: [],
    buffers: {},
  };
  const built = withJudgement({ ...blank, build: withBuildId(build) }, build.result, "build");
  if (!isBuilt(build)) return { result: built };

  const last = await (isWatched(build.target, options) ? runWatched : runUnwatched)(engine, build, options);
  const diagnostics = [...build.fieldWarnings, ...doubtsOfBinary(build.program.record, build.source?.program)];
  const result = withJudgement({ ...built, ...last.outcome }, together(last.judgement, { diagnostics }));
  const replayed = withJudgement(result, await judgeReplay(engine, build, result, options));
  return { result: withKnownRates(replayed, build), watched: "watched" in last ? last.watched : undefined };
}

export const runBuilt = async (engine: Engine, build: LaunchableBuild, options: RunOptions): Promise<RunResult> =>
  (await runAndWatch(engine, build, options)).result;

export const run = async (engine: Engine, order: RunOrder, options: RunOptions): Promise<RunResult> =>
  runBuilt(engine, await buildToRun(engine, order, options), options);
