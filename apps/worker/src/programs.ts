import { buildProgram, type Handle, releaseProgram } from "@clplay/cl-core";
import type { DriverBuild, ProgramCode } from "@clplay/cl-core/driver";
import { opaqueTypeProbe, withoutOpaqueTypedefs } from "@clplay/experiment/struct-probe";
import type { ProgramJob } from "@clplay/jobs/program";
import { withoutBodies } from "@clplay/source/lexer";
import { deviceAt } from "./driver.ts";
import { stage } from "./stage.ts";

const KEPT_PROGRAMS = 8;

/** In the order of last use. Kept so that the binary, or a run, needs no second build. */
const programs = new Map<string, { build: DriverBuild; program: Handle }>();

export const heldPrograms = () => [...programs.keys()];

let builds = 0;

/** rusticl needs its cache for launches, but would answer a build from it too, though a header has changed. */
const pastTheCache = (options: string) =>
  process.env.MESA_SHADER_CACHE_DISABLE === "false" ? `${options} -D__clplay_build=${builds++}` : options;

/** Builds some code with a job's headers and options, and keeps nothing. */
export function buildVariant(job: ProgramJob, code: ProgramCode) {
  stage(job);
  return buildProgram(deviceAt(job.device), code, pastTheCache(job.options));
}

/** The kernels of a source with some questions after it, if that builds. Nothing runs. */
export function kernelsWith(job: ProgramJob, text: string, questions: string) {
  // The bodies are most of a build, and no answer depends on them. A macro with an open brace can hide where one ends.
  for (const own of new Set([withoutBodies(text), text])) {
    const code = { kind: "source", text: `${own}\n${questions}` } as const;
    const { build, program } = buildVariant({ ...job, options: `${job.options} -w` }, code);
    if (!program) continue;
    releaseProgram(program);
    return build.kernels;
  }
  return undefined;
}

function buildWithTrueTypes(job: ProgramJob) {
  const built = buildVariant(job, job.code);
  const { code, files } = job;
  if (code.kind !== "source") return built;
  const probe = opaqueTypeProbe(built.build.kernels, [code.text, ...files.map(([, text]) => text)]);
  const probed = probe && kernelsWith(job, code.text, probe.source);
  if (!probed || !built.program) return built;
  const kernels = probe.resolved(probed);
  const spelt = (text: string) => withoutOpaqueTypedefs(text, kernels);
  const plain = buildVariant(
    { ...job, files: files.map(([path, text]) => [path, spelt(text)]) },
    { kind: "source", text: spelt(code.text) },
  );
  if (!plain.program) return built;
  releaseProgram(built.program);
  // The log is that of the user's own text.
  return { program: plain.program, build: { ...built.build, kernels } };
}

export function programFor(job: ProgramJob): { build: DriverBuild; program?: Handle } {
  const { build, program } = programs.get(job.key) ?? buildWithTrueTypes(job);
  if (!program) return { build };
  programs.delete(job.key);
  programs.set(job.key, { build, program });
  for (const [key, oldest] of programs) {
    if (programs.size <= KEPT_PROGRAMS) break;
    releaseProgram(oldest.program);
    programs.delete(key);
  }
  return { build, program };
}

/** For a job that follows a successful build. */
export function builtProgram(job: ProgramJob) {
  const { build, program } = programFor(job);
  if (!program) throw new Error(`The program no longer builds:\n${build.log}`);
  return { kernels: build.kernels, program };
}
