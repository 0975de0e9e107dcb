import { formatOf, isCutOff } from "@clplay/cl-core/binaries";
import { bytesOfFile } from "@clplay/jobs/file-bytes";
import {
  badInput,
  type CodeLine,
  compileOnlyName,
  type Diagnostic,
  type KernelCode,
  type MachineCode,
  type ResultOf,
} from "@clplay/protocol";
import {
  constantsFor,
  diffCode,
  type ListedKernel,
  type Listing,
  linesFor,
  occupancyOf,
  product,
} from "@clplay/source/machine-code";
import { limitsOf } from "@clplay/source/targets";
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
  /** The kernel whose spills are told. An editor marks those of all. */
  spillsOf?: string;
  /** What the code is held against. */
  against?: Earlier;
  lane?: Lane;
}

type Answer = ResultOf<"asm">;
/** For a diff, code comes with the constants that it uses. */
type Code = MachineCode & { constants?: CodeLine[] };
type Reading = Omit<Answer, "results"> & { results: Code[] };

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
  const {
    symbols: _symbols,
    requiredGroupSize: _size,
    hasDoubtfulSpills: _doubt,
    hasLocalArguments: _local,
    ...resources
  } = kernel;
  const { local } = launchOf(subject, kernel.name, program?.device);
  return { ...resources, occupancy: occupancyOf(kernel, limitsOf(model ?? target), local && product(local)) };
}

async function answerFor(engine: Engine, subject: Subject, options: MachineCodeOptions): Promise<Reading> {
  const compiled = await compile(engine, subject, options);
  const { target, diagnostics: own, compilation, program, isPartial } = compiled;
  const languages = compilation?.views.map(({ language }) => language) ?? [];
  const answer: Reading = { ok: false, results: [], languages, diagnostics: [...own], spills: [] };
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
    if (!answer.ok)
      Object.assign(answer, { ok: true, spills: await spillsIn(compilation, listing, find, options.spillsOf) });
    if (!isPartial) answer.kernelNames = names;
    const lines = linesFor(listing, kernels, find, options.directives);
    answer.results.push({
      target,
      language,
      compiler: through ? `${compilation.compiler}, then ${through}` : compilation.compiler,
      notes: [...compilation.notes, ...notes],
      lines,
      ...(options.against && { constants: constantsFor(listing, lines) }),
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
  { constants, ...code }: Code,
  against: Earlier,
  options: MachineCodeOptions,
): Promise<MachineCode> {
  const kernel = options.kernel === "" ? code.kernels[0]?.name : options.kernel;
  const earlier = await answerFor(engine, await asBuilt(engine, against), {
    ...options,
    kernel,
    language: code.language,
  }).catch((error): Pick<Reading, "results" | "diagnostics"> => {
    if (!isFailure(error)) throw error;
    return { results: [], diagnostics: [{ severity: "error", message: error.message }] };
  });
  const [before] = earlier.results;
  if (!before) {
    const { file, line, message } = earlier.diagnostics.find(({ severity }) => severity === "error") ?? {};
    const reason = file && line ? `${file}:${line}: ${message}` : message;
    return { ...code, notes: [...code.notes, `There is nothing to hold it against: ${reason}`] };
  }
  const data = constants && before.constants && diffCode(before.constants, constants).filter(({ change }) => change);
  const lines = [...diffCode(before.lines, code.lines), ...(data ?? [])];
  const notes = data ? code.notes : [...code.notes, "The diff leaves out constants that are kept in memory."];
  const count = (change: string) => lines.filter((line) => line.change === change).length;
  return { ...code, notes, lines, diff: { added: count("added"), removed: count("removed"), kernels: before.kernels } };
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
