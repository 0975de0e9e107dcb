import { binaryName } from "@clplay/cl-core/binaries";
import {
  type BuildResult,
  badInput,
  ClplayError,
  COMPILE_ONLY,
  compileOnlyName,
  type Device,
  limits,
  type ResultOf,
} from "@clplay/protocol";
import { statusCodes } from "@clplay/protocol/status";
import { diagnose } from "@clplay/source/diagnostics";
import { deviceOf, targetNamed } from "@clplay/source/targets";
import { LRUCache } from "lru-cache";
import { originOf } from "../build/doubts.ts";
import { prepareProgram } from "../build/prepare.ts";
import { type PreparedProgram, sha256, sizeOfProgram } from "../build/prepared-program.ts";
import { forUser, resultOfError } from "../build/results.ts";
import type { BuildOptions } from "../build/service.ts";
import type { Engine } from "../engine.ts";
import { SOURCE, ToolRefusal } from "./run-tool.ts";
import { type CodeOptions, type Compiled, isFailure, placesOf, type Subject, spillsIn, toolsFor } from "./subject.ts";
import { TOOLCHAINS } from "./toolchains/index.ts";

/** Those that have built, by their builds' ids. */
const programs = new LRUCache<string, PreparedProgram>({
  max: limits.cachedBuilds,
  maxSize: limits.documentBytes,
  sizeCalculation: (program) => 1 + sizeOfProgram(program),
});

export const programOfTarget = (buildId: string) => programs.get(buildId);

const rowOf = (id: string) => targetNamed(compileOnlyName(id) ?? id);

async function prepare({ project }: Subject, device: Device): Promise<PreparedProgram> {
  const { files, main } = project.document;
  if (typeof files[main] !== "string") throw badInput(`${main} is a binary, and ${device.name} only compiles sources.`);
  const program = await prepareProgram(project, device);
  return { ...program, job: { ...program.job, key: COMPILE_ONLY + program.job.key } };
}

function resultOfLog(program: PreparedProgram, log: string, failed?: ToolRefusal): BuildResult {
  const { file, device, job, sources } = program;
  const status = failed ? statusCodes.CL_BUILD_PROGRAM_FAILURE : 0;
  // The log is clang's, whichever vendor's platform the device stands for.
  const diagnostics = diagnose({ log, status, call: "The compiler", options: job.options }, sources, {
    ...device,
    platform: "",
  });
  const shown = log.replaceAll(SOURCE, sources.wrapped ? SOURCE : sources.main);
  const result = { file, device: device.id, ok: !failed, status, options: job.options, log: shown, diagnostics };
  return forUser(program, { ...result, kernels: [], buildMs: 0, cached: false }, []);
}

export async function compileForTarget(
  engine: Engine,
  subject: Subject,
  options: CodeOptions,
): Promise<Compiled & { result: BuildResult }> {
  const row = rowOf(subject.device);
  const device = deviceOf(row);
  const toolchain = TOOLCHAINS[row.family];
  const tools = toolsFor(engine, subject.project, options);
  const lack = toolchain.lack(tools, row.name);
  if (lack) throw new ClplayError("notFound", lack, "missingTool");
  let program: PreparedProgram | undefined;
  const ending = (result: BuildResult) => ({ target: row.name, program, result, diagnostics: result.diagnostics });
  try {
    program = await prepare(subject, device);
    const compilation = await toolchain.compile(tools, program.job, row.name);
    programs.set(program.job.key, program);
    return { ...ending(resultOfLog(program, compilation.log)), compilation };
  } catch (error) {
    if (program && error instanceof ToolRefusal) return ending(resultOfLog(program, error.log, error));
    if (!isFailure(error)) throw error;
    return ending(resultOfError(subject.project.document.main, device, error));
  }
}

/** A build with no driver. It tells of errors and spills; its kernels are in its machine code. */
export async function buildForTarget(
  engine: Engine,
  subject: Subject,
  { lane, on, signal, timeoutSeconds }: BuildOptions,
) {
  async function build(stop?: AbortSignal) {
    const startedAt = performance.now();
    const { result, program, compilation } = await compileForTarget(engine, subject, { timeoutSeconds, signal: stop });
    const buildMs = performance.now() - startedAt;
    if (result.log) on?.log?.({ text: result.log });
    const listing = (await compilation?.views[0]?.read())?.listing;
    const spills = compilation && listing ? await spillsIn(compilation, listing, placesOf(program)) : [];
    return { program, result: { ...result, buildMs, diagnostics: [...result.diagnostics, ...spills] } };
  }
  return lane ? lane.run(sha256(JSON.stringify(subject.project.document)), build, signal) : build(signal);
}

export async function binaryForTarget(
  engine: Engine,
  buildId: string,
  signal?: AbortSignal,
): Promise<ResultOf<"binary">> {
  const program = programs.get(buildId);
  if (!program?.project) throw new ClplayError("notFound", "No successful build has this id. Build again.");
  const { device, job, file, project } = program;
  const tools = toolsFor(engine, project, { signal, timeoutSeconds: limits.binarySeconds });
  const bytes = await TOOLCHAINS[rowOf(device.id).family].binary(tools, job, device.name);
  const { platform, name, driverVersion } = device;
  const record = { platform, device: name, driverVersion, ...originOf(program), binarySha256: sha256(bytes) };
  return { name: binaryName(file, device, bytes), record, bytes };
}
