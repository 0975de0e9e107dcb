import { buildProgram, type Handle, releaseProgram } from "@clplay/cl-core";
import type { DriverBuild, ProgramCode } from "@clplay/cl-core/driver";
import type { ProgramJob } from "@clplay/jobs/program";
import { deviceAt } from "./driver.ts";
import { stage } from "./stage.ts";

const KEPT_PROGRAMS = 8;

/** In the order of last use. Kept so that the binary, or a run, needs no second build. */
const programs = new Map<string, { build: DriverBuild; program: Handle }>();

export const heldPrograms = () => [...programs.keys()];

/** Builds some code with a job's headers and options, and keeps nothing. */
export function buildVariant(job: ProgramJob, code: ProgramCode) {
  stage(job);
  return buildProgram(deviceAt(job.device), code, job.options);
}

export function programFor(job: ProgramJob): { build: DriverBuild; program?: Handle } {
  const { build, program } = programs.get(job.key) ?? buildVariant(job, job.code);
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
