import { adaptDocument, dataFilesOf, withLaunch } from "@clplay/experiment/plan";
import type { PlanJob } from "@clplay/jobs/run";
import type { ClDocument, Kernel, Setup } from "@clplay/protocol";
import { optionsOf } from "@clplay/source/options";
import type { PreparedProgram } from "../build/program.ts";
import type { Build } from "../build/service.ts";

export const setupOf = ({ buffers = {}, launches = [] }: ClDocument): Setup => ({ buffers, launches });

/** Gathers what a worker needs to plan a run. */
export function planJob(document: ClDocument, program: PreparedProgram, setup: Setup, kernels: Kernel[]): PlanJob {
  const named = new Set(dataFilesOf(setup.buffers));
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

/** The job for a built program. A binary's `source` stands in for the signatures and layouts that it may lack. */
export function jobFor(
  given: ClDocument,
  { result, program }: Required<Build>,
  adapt = false,
  source?: Build,
): PlanJob {
  const signatureOf = (name: string) => source?.result.kernels.find((kernel) => kernel.name === name)?.parameters;
  const kernels = result.kernels.map((kernel) => ({
    ...kernel,
    parameters: kernel.parameters ?? signatureOf(kernel.name),
  }));
  const document = adapt ? adaptDocument(given, kernels) : given;
  return {
    ...planJob(document, source?.program ?? program, withLaunch(setupOf(document), kernels, adapt), kernels),
    program: program.job,
    sourceProgram: source?.program?.job,
  };
}
