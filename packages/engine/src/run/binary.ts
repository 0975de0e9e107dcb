import { binaryName } from "@clplay/cl-core/binaries";
import { setupToRecord } from "@clplay/experiment/plan";
import { type BinaryRecord, ClplayError, limits, type ParamsOf, type ResultOf, textFilesOf } from "@clplay/protocol";
import { baseName } from "@clplay/protocol/paths";
import { entryOf } from "@clplay/protocol/records";
import { isCSharpFile, isKernelFile, likelyMain } from "@clplay/source/text";
import { usageInText } from "@clplay/source/usage";
import type { BuiltProgram } from "../build/built.ts";
import { originOf } from "../build/doubts.ts";
import { type PreparedProgram, sha256 } from "../build/prepared-program.ts";
import type { Engine } from "../engine.ts";
import type { PoolJobOptions } from "../pool/pool.ts";
import type { Project } from "../project/includes.ts";
import { usagesOf } from "./usages.ts";

/** What lets a binary be launched as its source would be. */
async function launchFactsOf(
  engine: Engine,
  { program, result: { kernels }, target }: Pick<BuiltProgram, "program" | "result" | "target">,
  bytes: Promise<unknown>,
  asking: PoolJobOptions<"layouts">,
): Promise<Pick<BinaryRecord, "layouts" | "usages">> {
  if (!program.project) return { layouts: program.record?.layouts, usages: program.record?.usages };
  const source = Object.values(program.sources.files).join("\n");
  const names = kernels.map(({ name }) => name);
  const [usages, layouts] = await Promise.all([
    usagesOf(engine, { program, target }, names, asking.signal),
    // In turn, so that the worker that holds the program does both.
    bytes.then(() => target.pool.run("layouts", { program: program.job, kernels, source }, asking)),
  ]);
  // Without clang, the text still tells a kernel's dimensions.
  const usageOf = (name: string) => entryOf(usages, name) ?? usageInText(name, source);
  return { layouts, usages: Object.fromEntries(names.map((name) => [name, usageOf(name)])) };
}

/** A build's binary, with its record. The worker that built the program may be gone; another then builds it again. */
export async function binaryOf(
  engine: Engine,
  { buildId, setup, brief }: ParamsOf<"binary">,
  signal?: AbortSignal,
): Promise<ResultOf<"binary">> {
  const built = await engine.builds.recall(buildId);
  const { program, result, target } = built;
  const { job, device, file } = program;
  const { kernels } = result;
  const doing = `making the binary of ${file}`;
  const asking = { doing, timeoutSeconds: limits.binarySeconds, program: job.key, loadsCpu: true, signal };
  const making = target.pool.run("binary", job, asking);
  const [bytes, facts] = await Promise.all([making, brief ? {} : launchFactsOf(engine, built, making, asking)]);
  if (bytes.length === 0) throw new ClplayError("failed", `${device.name} gives no binary for ${file}.`);
  const { options, source, sourceSha256 } = program.record ?? originOf(program);
  const record: BinaryRecord = {
    platform: device.platform,
    device: device.name,
    driverVersion: device.driverVersion,
    options,
    source,
    sourceSha256,
    binarySha256: sha256(bytes),
    kernels,
    ...facts,
    setup: (setup && setupToRecord(setup, kernels)) ?? program.record?.setup,
  };
  return { name: binaryName(file, device, bytes), record, bytes };
}

/** The source that a binary's document holds beside it, if any. */
export function sourceBeside(project: Project, { project: own, record }: PreparedProgram): Project | undefined {
  const { document } = project;
  const texts = own ? {} : textFilesOf(document);
  const programs = Object.keys(texts).filter((name) => isKernelFile(name) || isCSharpFile(name));
  const main = programs.find((name) => baseName(name) === baseName(record?.source ?? "")) ?? likelyMain(texts);
  return main && programs.includes(main) ? { ...project, document: { ...document, main } } : undefined;
}
