import { scopeOf } from "@clplay/experiment/expression";
import { Guesses, withUnlikeInputs } from "@clplay/experiment/fit";
import { completeSetup, type PlanContext, typesToProbe, withLaunch } from "@clplay/experiment/plan";
import { probesFor } from "@clplay/experiment/struct-probe";
import type { ProgramJob } from "@clplay/jobs/program";
import type { PlanJob } from "@clplay/jobs/run";
import type { LayoutsJob } from "@clplay/jobs/table";
import type { Layout, Setup } from "@clplay/protocol";
import { badInput, isErrorOf } from "@clplay/protocol/errors";
import { LRUCache } from "lru-cache";
import { kernelsWith } from "../programs.ts";
import { dataFileOpener } from "./data-files.ts";

const probed = new LRUCache<string, Layout[]>({ max: 16 });

function probeLayouts(program: ProgramJob, types: string[], source: string): Layout[] {
  if (program.code.kind !== "source")
    throw badInput(
      `A binary does not tell the layout of ${types.join(", ")}. Give it with its record, or with its source: clplay run SOURCE --binary FILE.`,
    );
  const { text } = program.code;
  for (const probe of probesFor(types, source)) {
    const kernels = kernelsWith(program, text, probe.source);
    if (kernels) return probe.layouts(kernels);
  }
  throw badInput(`The compiler knows no type that a buffer can hold among: ${types.join(", ")}.`);
}

export function allLayouts({ program, kernels, source }: LayoutsJob): Layout[] {
  // One type that no buffer can hold must not cost the other kernels theirs.
  function layoutsOf(types: string[]): Layout[] {
    try {
      return types.length > 0 ? probeLayouts(program, types, source) : [];
    } catch (error) {
      if (!isErrorOf(error, "invalidParams")) throw error;
      return types.length > 1 ? types.flatMap((type) => layoutsOf([type])) : [];
    }
  }
  return layoutsOf(typesToProbe({ buffers: {}, launches: kernels.map(({ name }) => ({ kernel: name })) }, kernels));
}

/** The setup with all its gaps filled, and the context in which it was. */
export function planned(job: PlanJob): { setup: Setup; context: PlanContext } {
  const { device, kernels, source, files, program, sourceProgram = program, layouts = [] } = job;
  const setup = withLaunch(job.setup, kernels);
  const types = typesToProbe(setup, kernels).filter((name) => !layouts.some(({ type }) => type === name));
  const key = [sourceProgram.key, ...types].join();
  if (types.length > 0 && !probed.has(key)) probed.set(key, probeLayouts(sourceProgram, types, source));
  const context: PlanContext = {
    device,
    kernels,
    source,
    usages: job.usages,
    options: program.options,
    isCompiled: program.code.kind !== "source",
    scope: scopeOf(job.defines),
    probed: [...layouts, ...(probed.get(key) ?? [])],
    openFile: dataFileOpener(files),
  };
  const { usages, isCompared, steps } = job;
  const guesses = new Guesses({ given: setup, kernels, device, usages, isCompared, hasSteps: Number(steps) !== 1 });
  return { setup: withUnlikeInputs(completeSetup(setup, context), guesses), context };
}
