import { namesIn, scopeOf } from "@clplay/experiment/expression";
import { sizeOf } from "@clplay/experiment/plan";
import {
  Lattice,
  LOCAL_NAMES,
  localSizesToTry,
  NOTHING_ALLOWED,
  search,
  shiftingReferences,
} from "@clplay/experiment/tuning";
import type { SpaceJob } from "@clplay/jobs/table";
import { badInput, type Configuration, limits } from "@clplay/protocol";
import { optionsOf } from "@clplay/source/options";
import { type Build, builtOrThrow, isBuilt } from "../build/built.ts";
import type { Engine } from "../engine.ts";
import { buildToLaunch, type LaunchOptions, type RunOrder, withDocument } from "../run/launchable.ts";
import { completedSetup } from "../run/plan.ts";
import { fittedOnce } from "../run/watch/fit.ts";
import { checkMacros, namesInSetup, sweptMacrosOf, withDefines } from "./macros.ts";
import { AS_IT_STANDS } from "./trial-runner.ts";

const definesOf = ({ project, target }: Build) => optionsOf(project.document, target.device).defines;

const searching = ({ role }: Build, { signal, timeoutSeconds = limits.buildSeconds }: LaunchOptions) => ({
  doing: "looking for configurations that meet the constraints",
  role,
  signal,
  timeoutSeconds,
  loadsCpu: true,
});

/** The values that the swept macros have when Run builds the program: the document's, or else the source's default. */
function ownValuesOf(asRun: Build): Map<string, string> {
  const set = definesOf(asRun);
  return new Map(
    sweptMacrosOf(asRun).flatMap(({ name, defaults }) => {
      const value = set.get(name) ?? (defaults.length === 1 ? defaults[0] : undefined);
      return value === undefined ? [] : [[name, value]];
    }),
  );
}

/** The first configuration that meets the constraints: if they allow it, one that keeps the program's own values. */
async function chooseStart(asRun: Build, space: SpaceJob, options: LaunchOptions): Promise<Configuration> {
  const { spec } = space;
  const kept = Object.fromEntries([...ownValuesOf(asRun)].map(([name, value]) => [name, [value]]));
  for (const defines of [{ ...spec.defines, ...kept }, spec.defines]) {
    const job = { ...space, spec: { ...spec, defines } };
    const first = await asRun.target.pool.run("firstConfiguration", job, searching(asRun, options));
    if (first) return first;
  }
  throw badInput(NOTHING_ALLOWED);
}

/** A build that tells the kernels, where the program needs a swept macro. No local size is known before that. */
async function buildWithMacros(engine: Engine, asRun: Build, options: LaunchOptions) {
  const { tune: spec = {} } = asRun.project.document;
  const defines = definesOf(asRun);
  const isOfLocal = (text: string) => LOCAL_NAMES.some((name) => namesIn(text, scopeOf(defines)).has(name));
  const constraints = spec.constraints?.filter((text) => !isOfLocal(text));
  const first = await chooseStart(asRun, { spec: { ...spec, constraints }, locals: [null], defines }, options);
  // Overrides have been applied to the document of a build that succeeded.
  const own = isBuilt(asRun) ? { ...options, overrides: undefined } : options;
  const built = builtOrThrow(
    await buildToLaunch(engine, withDefines(asRun, first.defines), { ...own, role: asRun.role }),
  );
  // A sweep that the source needs is its own, even where the launches were another program's.
  return withDocument(built, { tune: built.project.document.tune ?? { ...spec, launch: 0 } });
}

/** The run that is tuned, the configurations to try it in, and those that it may start from. */
export async function prepareSweep(
  engine: Engine,
  { project, target }: RunOrder,
  options: LaunchOptions & { watch?: boolean },
) {
  const asRun = await buildToLaunch(engine, { project, target }, { ...options, role: "run" });
  const unset = Object.keys(asRun.project.document.tune?.defines ?? {}).filter((name) => !definesOf(asRun).has(name));
  const runsAsItStands = unset.length === 0 || (isBuilt(asRun) && !unset.some((name) => namesInSetup(asRun).has(name)));
  const start = runsAsItStands ? builtOrThrow(asRun) : await buildWithMacros(engine, asRun, options);

  const { tune: spec = {}, launches } = start.project.document;
  const isCompared = Object.keys(spec.defines ?? {}).length > 0;
  const { built: fitted, diagnostics: changes } = await fittedOnce(engine, { ...start, isCompared }, options);
  const setup = await completedSetup(fitted, options.signal);
  const launch = spec.launch ?? 0;
  const swept = setup.launches[launch];
  const kernel = start.kernels.find(({ name }) => name === swept?.kernel);
  if (!swept || !kernel)
    throw badInput(`tune.launch is ${launch}, but the launches count from 0 to ${setup.launches.length - 1}.`);
  const stray = spec.scratch?.find((name) => !Object.hasOwn(setup.buffers, name));
  if (stray !== undefined && !options.adapt)
    throw badInput(`tune.scratch lists "${stray}", and there is no such buffer.`);

  const defines = definesOf(start);
  const ownValues = ownValuesOf(asRun);
  // A local size that was only proposed binds nobody.
  const given = { ...swept, local: launches?.[launch]?.local };
  const locals = localSizesToTry(spec, given, kernel, target.device, scopeOf(defines));
  const space = { spec, locals, defines, ownLocal: swept.local };
  const found = await target.pool.run("configurations", space, searching(start, options));
  await checkMacros(engine, start, found.configurations, options);

  const valuesIn = ({ defines: own }: Configuration) => scopeOf(ownValues, own);
  const localIn = (configuration: Configuration) =>
    String(configuration.local ?? swept.local?.map((size) => sizeOf(size, scopeOf(defines, configuration.defines), 0)));
  const isSame = (trial: Configuration, other: Configuration) =>
    Object.entries(trial.defines).every(([name, value]) => valuesIn(other)(name) === value) &&
    localIn(trial) === localIn(other);
  return {
    ...found,
    /** All configurations at once or, past the budget, a search. */
    *batches(): ReturnType<typeof search> {
      if (found.spaceSize <= found.configurations.length) return void (yield found.configurations);
      const lattice = new Lattice({ ...space, scope: scopeOf(defines) });
      const own = lattice
        .placesWith(scopeOf(ownValues))
        .find(({ configuration }) => isSame(configuration, AS_IT_STANDS));
      yield* search(lattice, { sample: found.configurations, start: own });
    },
    start,
    setup,
    diagnostics: [...changes, ...shiftingReferences(setup, Object.keys(spec.defines ?? {}), scopeOf(defines))],
    launch,
    ownValues,
    /** A program may build without a macro and still need it, as one does that has a branch for each value. */
    async *starts(): AsyncGenerator<Configuration> {
      if (runsAsItStands) yield AS_IT_STANDS;
      if (!runsAsItStands || unset.some((name) => !ownValues.has(name))) yield chooseStart(asRun, space, options);
    },
    sharesStart: (trial: Configuration) =>
      Object.entries(trial.defines).every(([name, value]) => defines.get(name) === value),
    isSame,
  };
}

export type PreparedSweep = Awaited<ReturnType<typeof prepareSweep>>;
