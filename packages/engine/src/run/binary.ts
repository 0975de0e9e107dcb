import { binaryName } from "@clplay/cl-core/binaries";
import { setupToRecord } from "@clplay/experiment/plan";
import { type BinaryRecord, ClplayError, limits, type ParamsOf, type ResultOf, textFilesOf } from "@clplay/protocol";
import { baseName } from "@clplay/protocol/paths";
import { entryOf } from "@clplay/protocol/records";
import { isCSharpFile, isKernelFile, likelyMain } from "@clplay/source/text";
import { usageInText } from "@clplay/source/usage";
import { originOf } from "../build/doubts.ts";
import { type PreparedProgram, sha256 } from "../build/prepared-program.ts";
import type { Engine } from "../engine.ts";
import type { Project } from "../project/includes.ts";
import { usagesOf } from "./usages.ts";

/**
 * A build's binary, with a record from which it is launched as its source would be. The worker that built the program may
 * be gone; another then builds it again.
 */
export async function binaryOf(
  engine: Engine,
  { buildId, setup }: ParamsOf<"binary">,
  signal?: AbortSignal,
): Promise<ResultOf<"binary">> {
  const { program, result, target } = await engine.builds.recall(buildId);
  const { job, device, file } = program;
  const { kernels } = result;
  const doing = `making the binary of ${file}`;
  const asking = { doing, timeoutSeconds: limits.binarySeconds, program: job.key, loadsCpu: true, signal };
  const names = kernels.map(({ name }) => name);
  const [bytes, usages] = await Promise.all([
    target.pool.run("binary", job, asking),
    program.project ? usagesOf(engine, { program, target }, names, signal) : program.record?.usages,
  ]);
  if (bytes.length === 0) throw new ClplayError("failed", `${device.name} gives no binary for ${file}.`);
  const { options, source, sourceSha256 } = program.record ?? originOf(program);
  const text = Object.values(program.sources.files).join("\n");
  const layouts = program.project
    ? await target.pool.run("layouts", { program: job, kernels, source: text }, asking)
    : program.record?.layouts;
  // Without clang, the text still tells a kernel's dimensions.
  const usageOf = (name: string) => entryOf(usages, name) ?? usageInText(name, text);
  const record: BinaryRecord = {
    platform: device.platform,
    device: device.name,
    driverVersion: device.driverVersion,
    options,
    source,
    sourceSha256,
    binarySha256: sha256(bytes),
    kernels,
    layouts,
    setup: (setup && setupToRecord(setup, kernels)) ?? program.record?.setup,
    usages: program.project ? Object.fromEntries(names.map((name) => [name, usageOf(name)])) : usages,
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
