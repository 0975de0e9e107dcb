import {
  adaptDocument,
  dataFilesOf,
  describeMissingFile,
  leavesOpen,
  misfitsIn,
  setupOf,
  withLaunch,
} from "@clplay/experiment/plan";
import { statOf } from "@clplay/jobs/disk";
import type { PlanJob } from "@clplay/jobs/run";
import {
  badInput,
  type ClDocument,
  checkFields,
  type Diagnostic,
  type Kernel,
  type Parameter,
  type Setup,
} from "@clplay/protocol";
import { optionsOf, parseOptions } from "@clplay/source/options";
import type { Usage } from "@clplay/source/usage";
import type { Build } from "../build/built.ts";
import { type BuiltProgram, isBuilt } from "../build/built.ts";
import type { PreparedProgram } from "../build/prepared-program.ts";
import type { BuildOptions } from "../build/service.ts";
import { withinReach } from "../confinement/data-files.ts";
import type { Target } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";
import type { Project } from "../project/includes.ts";
import { sourceBeside } from "./binary.ts";
import { type LaunchOverrides, withLaunchOverrides } from "./overrides.ts";
import { usagesFor } from "./usages.ts";
import { startParsing } from "./watch/parse.ts";

/** What to run, and where. */
export interface RunOrder {
  project: Project;
  target: Target;
  /** For a binary: the project that it was built from, which stands in for the signatures and layouts that it lacks. */
  source?: Project;
}

export interface LaunchOptions extends Pick<BuildOptions, "signal" | "timeoutSeconds"> {
  /** Proposes anew whatever no longer fits the kernels, in place of refusing it. */
  adapt?: boolean;
  overrides?: LaunchOverrides;
  /** Defines that only the setup uses. The program is built without them, so that other values of them share it. */
  unreadDefines?: string[];
}

/** A build whose document has been held against its kernels. */
export interface LaunchableBuild extends Build {
  kernels: Kernel[];
  source?: Build;
  usages?: Record<string, Usage>;
  /** Whether other programs will be held against it, so that its proposed inputs must tell them apart. */
  isCompared?: boolean;
  /** The proposals that a shared plan has written into the document without fitting them. */
  unfitted?: string[];
  /** Of the fields that the document's format does not have, and of the arguments that are not used. */
  fieldWarnings: Diagnostic[];
}
export type Launchable = LaunchableBuild & BuiltProgram;

/** A data file that cannot be had is unreadable input, not a failed run. */
function checkDataFiles({ files, buffers = {}, launches }: ClDocument): void {
  for (const name of dataFilesOf(buffers, launches)) {
    const file = Object.hasOwn(files, name) ? files[name] : undefined;
    if (file === undefined) throw badInput(`${name}: ${describeMissingFile(name)}.`);
    if (typeof file !== "string" && file.path !== undefined && !statOf(file.path)?.isFile())
      throw badInput(`${name}: there is no file at ${file.path}.`);
  }
}

export const withDocument = <Given extends Pick<Build, "project">>(
  build: Given,
  changes: Partial<ClDocument>,
): Given => ({
  ...build,
  project: { ...build.project, document: { ...build.project.document, ...changes } },
});

/** A binary's own signature holds, but only its source knows what a typedef of an image or a sampler stands for. */
const truestOf = (own: Parameter[] | undefined, ofSource: Parameter[] | undefined) =>
  own?.map((parameter, at) => (ofSource?.[at]?.typedef === parameter.type ? ofSource[at] : parameter)) ?? ofSource;

function withRecordedSetup(document: ClDocument, { record }: PreparedProgram): ClDocument {
  const { launches, buffers } = setupOf(document);
  return record?.setup && launches.length + Object.keys(buffers).length === 0
    ? { ...document, ...record.setup }
    : document;
}

function withoutDefines(project: Project, names: string[]): Project {
  const defines = Object.entries(project.document.defines ?? {}).filter(([name]) => !names.includes(name));
  return { ...project, document: { ...project.document, defines: Object.fromEntries(defines) } };
}

const GUESSED_LAUNCH: Diagnostic = {
  severity: "warning",
  message: "Nothing tells how this binary's kernels are launched, so the global size and its dimensions are a guess.",
  hint: "Set the global size, or give the binary with its source or with the record that clplay now saves beside it.",
};

/** The one build of a run, a sweep or an export. A faulty override throws; a failed build is left for the caller. */
export async function buildToLaunch(
  engine: Engine,
  order: RunOrder,
  { adapt, overrides, onlyPlans, unreadDefines, ...options }: LaunchOptions & BuildOptions & { onlyPlans?: boolean },
): Promise<LaunchableBuild> {
  const { builds } = engine;
  const { project, target } = order;
  const fieldWarnings = onlyPlans ? [] : checkFields(project.document);
  if (overrides) checkDataFiles(project.document);
  const parse = (program: PreparedProgram) => startParsing(engine, program, target);
  const onPrepared = leavesOpen(setupOf(project.document)) ? parse : undefined;
  const build = await builds.build(unreadDefines ? withoutDefines(project, unreadDefines) : project, target, {
    onPrepared,
    ...options,
  });
  if (!isBuilt(build)) return { ...build, kernels: [], fieldWarnings };
  // Some devices, such as FPGAs, have no compiler, so a binary must run even where its source does not build.
  const origin = order.source ?? sourceBeside(project, build.program);
  const source = origin && (await builds.build(origin, target, { ...options, on: undefined, onPrepared: undefined }));
  const kernels = build.result.kernels.map((kernel) => ({
    ...kernel,
    parameters: truestOf(
      kernel.parameters,
      source?.result.kernels.find(({ name }) => name === kernel.name)?.parameters,
    ),
  }));
  let document = order.source ? project.document : withRecordedSetup(project.document, build.program);
  if (overrides) document = withLaunchOverrides(document, kernels, overrides);
  if (adapt) {
    for (const { text } of misfitsIn(setupOf(document), kernels))
      fieldWarnings.push({ severity: "warning", message: text });
    document = adaptDocument(document, kernels);
  }
  if (adapt && kernels.length > 0) document = { ...document, ...withLaunch(setupOf(document), kernels, true) };
  const usages =
    (await usagesFor(engine, source ?? build, setupOf(document), kernels, options.signal)) ??
    build.program.record?.usages;
  if (!build.program.project && !source && !usages && (document.launches?.some(({ global }) => !global) ?? true))
    fieldWarnings.push(GUESSED_LAUNCH);
  return { ...build, project: { ...project, document }, kernels, source, usages, fieldWarnings };
}

/** Gathers what a worker needs to plan a run. */
export function planJobOf({
  project: { document },
  program,
  kernels,
  source,
  usages,
  isCompared,
}: Launchable): PlanJob {
  const setup: Setup = setupOf(document);
  const named = new Set(dataFilesOf(setup.buffers, setup.launches));
  const files = Object.entries(document.files).filter(([name]) => named.has(name));
  return {
    program: program.job,
    sourceProgram: source?.program?.job,
    layouts: program.record?.layouts,
    device: program.device,
    kernels,
    source: Object.values((source?.program ?? program).sources.files).join("\n"),
    usages,
    isCompared,
    // A recorded launch may name the defines that its binary was built with.
    defines: new Map([
      ...parseOptions(program.record?.options ?? "").defines,
      ...optionsOf(document, program.device).defines,
    ]),
    setup,
    steps: document.steps ?? 1,
    files: Object.fromEntries(files.map(([name, file]) => [name, program.job.isConfined ? withinReach(file) : file])),
  };
}
