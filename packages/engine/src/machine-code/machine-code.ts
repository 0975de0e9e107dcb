import { formatOf, isCutOff } from "@clplay/cl-core/binaries";
import { bytesOfFile } from "@clplay/jobs/file-bytes";
import {
  badInput,
  compileOnlyName,
  type Diagnostic,
  type KernelCode,
  type MachineCode,
  type ResultOf,
} from "@clplay/protocol";
import { diffCode, type ListedKernel, type Listing, linesFor, occupancyOf, product } from "@clplay/source/machine-code";
import { limitsOf } from "@clplay/source/targets";
import type { BuiltProgram } from "../build/built.ts";
import { sha256 } from "../build/prepared-program.ts";
import type { Engine } from "../engine.ts";
import type { Lane } from "../scheduling/lanes.ts";
import { compileForTarget, programOfTarget } from "./compile-only.ts";
import { disassemble } from "./disassemble.ts";
import { compileOnDevice } from "./from-driver.ts";
import { launchOf } from "./launch.ts";
import {
  type CodeOptions,
  type Compiled,
  isFailure,
  isWanted,
  noSuchKernel,
  placesOf,
  type Subject,
  spillsIn,
  toolsFor,
} from "./subject.ts";

type Earlier = Subject & { buildId?: string };

export interface MachineCodeOptions extends CodeOptions {
  /** Nothing means all, and an empty name the first. */
  language?: string;
  directives?: boolean;
  /** What the code is held against. */
  against?: Earlier;
  lane?: Lane;
}

type Answer = ResultOf<"asm">;

function compile(engine: Engine, subject: Subject, options: CodeOptions): Compiled | Promise<Compiled> {
  const { files, main } = subject.project.document;
  if (typeof files[main] === "string")
    return (compileOnlyName(subject.device) === undefined ? compileOnDevice : compileForTarget)(
      engine,
      subject,
      options,
    );
  const bytes = bytesOfFile(files, main);
  const { name } = formatOf(bytes);
  if (isCutOff(bytes)) throw badInput(`${main} is cut off: this ${name} needs more than its ${bytes.length} bytes.`);
  const wants = (kernel: string, at: number) => isWanted(options.kernel, kernel, at);
  const views = disassemble(toolsFor(engine, subject.project, options), bytes, { wants });
  return {
    target: name,
    diagnostics: [],
    compilation: { compiler: `whatever built ${main}`, notes: [], log: "", views },
  };
}

function resourcesOf(
  kernel: ListedKernel,
  { model }: Listing,
  subject: Subject,
  { target, program }: Compiled,
): KernelCode {
  const { symbols: _symbols, requiredGroupSize: _size, hasDoubtfulSpills: _doubt, ...resources } = kernel;
  const { local } = launchOf(subject, kernel.name, program?.device);
  return { ...resources, occupancy: occupancyOf(kernel, limitsOf(model ?? target), local && product(local)) };
}

async function answerFor(engine: Engine, subject: Subject, options: MachineCodeOptions): Promise<Answer> {
  const compiled = await compile(engine, subject, options);
  const { target, diagnostics: own, compilation, program, isPartial } = compiled;
  const languages = compilation?.views.map(({ language }) => language) ?? [];
  const answer: Answer = { ok: false, results: [], languages, diagnostics: [...own], spills: [] };
  if (!compilation) return answer;
  const views = compilation.views.filter(({ language }, at) => isWanted(options.language, language, at));
  if (views.length === 0)
    throw badInput(`There is no "${options.language}" for ${target}. It has: ${languages.join(", ")}.`);
  const find = placesOf(program);
  const failures: string[] = [];
  for (const { language, read } of views) {
    const view = await read().catch((error) => {
      if (!isFailure(error)) throw error;
      failures.push(`The ${language} cannot be shown: ${error.message}`);
    });
    if (!view) continue;
    const { listing, through, notes = [] } = view;
    const names = listing.kernels.map(({ name }) => name);
    const kernels = listing.kernels.filter(({ name }, at) => isWanted(options.kernel, name, at));
    if (options.kernel && kernels.length === 0) throw noSuchKernel(options.kernel, names);
    if (!answer.ok) Object.assign(answer, { ok: true, spills: await spillsIn(compilation, listing, find) });
    if (!isPartial) answer.kernelNames = names;
    answer.results.push({
      target,
      language,
      compiler: through ? `${compilation.compiler}, then ${through}` : compilation.compiler,
      notes: [...compilation.notes, ...notes],
      lines: linesFor(listing, kernels, find, options.directives),
      kernels: kernels.map((kernel) => resourcesOf(kernel, listing, subject, compiled)),
    });
  }
  const severity = answer.ok ? "note" : "error";
  answer.diagnostics.push(...failures.map((message): Diagnostic => ({ severity, message })));
  return answer;
}

/** Headers on disk may have changed since, and the build has copies of them. */
async function asBuilt(engine: Engine, { buildId = "", ...subject }: Earlier): Promise<Subject> {
  const program = programOfTarget(buildId) ?? (await engine.builds.recall(buildId).catch(() => undefined))?.program;
  const { document } = subject.project;
  const files = { ...program?.sources.files, ...document.files };
  return { ...subject, project: { ...subject.project, document: { ...document, files } } };
}

async function withDiff(
  engine: Engine,
  code: MachineCode,
  against: Earlier,
  options: MachineCodeOptions,
): Promise<MachineCode> {
  const kernel = options.kernel === "" ? code.kernels[0]?.name : options.kernel;
  const earlier = await answerFor(engine, await asBuilt(engine, against), {
    ...options,
    kernel,
    language: code.language,
  }).catch((error) =>
    isFailure(error)
      ? { results: [], diagnostics: [{ severity: "error", message: error.message }] }
      : Promise.reject(error),
  );
  const [before] = earlier.results;
  if (!before) {
    const reason = earlier.diagnostics.find(({ severity }) => severity === "error")?.message;
    return { ...code, notes: [...code.notes, `There is nothing to hold it against: ${reason}`] };
  }
  const lines = diffCode(before.lines, code.lines);
  const count = (change: string) => lines.filter((line) => line.change === change).length;
  return { ...code, lines, diff: { added: count("added"), removed: count("removed"), kernels: before.kernels } };
}

/** A source's or a binary's code, with the user's lines. A fault of the source or of a tool is a result that is not `ok`. */
export function machineCodeOf(engine: Engine, subject: Subject, options: MachineCodeOptions = {}): Promise<Answer> {
  const { lane, against, kernel, signal } = options;
  async function work(stop?: AbortSignal) {
    const own = { ...options, signal: stop };
    const answer = await answerFor(engine, subject, own);
    if (!against) return answer;
    return {
      ...answer,
      results: await Promise.all(answer.results.map((code) => withDiff(engine, code, against, own))),
    };
  }
  if (!lane) return work(signal);
  // A target's compiler makes all kernels at once, so a look at another one must not stop it.
  const part = compileOnlyName(subject.device) === undefined ? kernel : undefined;
  return lane.run(sha256(JSON.stringify([subject.project.document, part])), work, signal);
}

/** What each kernel of a built program takes of its device. It is empty where no tool can read the driver's code. */
export async function kernelResourcesOf(
  engine: Engine,
  { project, target }: BuiltProgram,
  signal?: AbortSignal,
): Promise<KernelCode[]> {
  const answer = await answerFor(engine, { project, device: target.device.id }, { language: "", signal }).catch(
    (error) => (isFailure(error) ? undefined : Promise.reject(error)),
  );
  return answer?.results[0]?.kernels ?? [];
}
