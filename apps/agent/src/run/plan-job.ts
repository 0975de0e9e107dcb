import { optionsOf } from "@clplay/cl-core/options";
import { adaptSetup, withLaunch } from "@clplay/cl-core/plan";
import type { ClDocument, Kernel, Setup } from "@clplay/protocol";
import type { Program } from "../build/program.ts";
import type { PlanJob } from "../worker/run/planning.ts";

export const setupOf = ({ buffers = {}, launches = [] }: ClDocument): Setup => ({ buffers, launches });

export const adaptedSetup = (document: ClDocument, kernels: Kernel[]) =>
  withLaunch(adaptSetup(setupOf(document), kernels), kernels, true);

/** Gathers what a worker needs to plan a run. */
export function planJob(document: ClDocument, program: Program, setup: Setup, kernels?: Kernel[]): PlanJob {
  const named = new Set(
    Object.values(setup.buffers).flatMap(({ init, expect }) => [init?.kind === "file" && init.file, expect?.file]),
  );
  return {
    program: program.job,
    device: program.device,
    kernels,
    source: Object.values(program.sources.files).join("\n"),
    defines: optionsOf(document, program.device).defines,
    setup,
    steps: document.steps ?? 1,
    files: Object.fromEntries(Object.entries(document.files).filter(([name]) => named.has(name))),
  };
}
