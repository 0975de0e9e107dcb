import { releaseProgram } from "@clplay/cl-core";
import { scopeOf } from "@clplay/cl-core/expression";
import { Session } from "@clplay/cl-core/native/run";
import { completeSetup, type PlanContext, planRun, typesToProbe, withLaunch } from "@clplay/cl-core/plan";
import { PROBE_KERNEL, probesFor } from "@clplay/cl-core/struct-probe";
import type { ClDocument, Device, Kernel, Layout, Setup, Size } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { bytesOfFile } from "../../project/file-bytes.ts";
import { deviceAt } from "../driver.ts";
import { BUILD_FAILED } from "../messages.ts";
import { buildVariant, type ProgramJob, programFor } from "../programs.ts";

export interface PlanJob {
  program: ProgramJob;
  /** For a binary whose source is at hand: that source, which knows the layout of its types. */
  sourceProgram?: ProgramJob;
  device: Device;
  /** Missing where the worker is to build the program itself. */
  kernels?: Kernel[];
  source: string;
  defines: Map<string, string>;
  setup: Setup;
  steps: Size;
  /** The data files that the setup names. */
  files: ClDocument["files"];
}

let lastProbe: { key: string; layouts: Layout[] } | undefined;

/** Runs a kernel of our own, built with the user's source, that writes down sizes and offsets. */
function probeLayouts(program: ProgramJob, types: string[], context: PlanContext): Layout[] {
  if (program.code.kind !== "source")
    throw badInput(
      `A binary does not tell the layout of ${types.join(", ")}. Run it with its source: clplay run SOURCE --binary FILE.`,
    );
  const { text } = program.code;
  for (const probe of probesFor(types, context.source)) {
    const built = buildVariant(
      { ...program, options: `${program.options} -w` },
      { kind: "source", text: `${text}\n${probe.source}` },
    );
    if (!built.program) continue;
    try {
      const launch = { kernel: PROBE_KERNEL, global: [1], args: [{ buffer: "answers" }] };
      const setup = { buffers: { answers: { type: "uint", count: probe.answerCount } }, launches: [launch] };
      const plan = planRun(setup, 1, { ...context, kernels: built.build.kernels });
      const answers: number[] = [];
      Session.with(deviceAt(program.device), context.device, built.program, plan, (session) => {
        session.upload();
        session.step(plan.launches, 0);
        for (const buffer of plan.buffers)
          session.memoryOf(buffer).download((elements) => answers.push(...Array.from(elements.numbers())));
      });
      return probe.layouts(answers);
    } finally {
      releaseProgram(built.program);
    }
  }
  throw badInput(`The compiler knows no type that a buffer can hold among: ${types.join(", ")}.`);
}

function kernelsOf({ kernels, program }: PlanJob): Kernel[] {
  if (kernels) return kernels;
  const { build } = programFor(program);
  if (build.status !== 0) throw badInput(`${BUILD_FAILED}:\n${build.log.slice(0, 4000)}`);
  return build.kernels;
}

/** The setup with all its gaps filled, and the context in which it was. */
export function planned(job: PlanJob): { setup: Setup; context: PlanContext } {
  const { device, source, files, program, sourceProgram = program } = job;
  const kernels = kernelsOf(job);
  const readFile = (name: string) => bytesOfFile(files, name);
  const context: PlanContext = {
    device,
    kernels,
    source,
    options: program.options,
    scope: scopeOf(job.defines),
    probed: [],
    readFile,
  };
  const setup = withLaunch(job.setup, kernels);
  const types = typesToProbe(setup, kernels);
  const key = [sourceProgram.key, ...types].join();
  if (types.length > 0 && lastProbe?.key !== key)
    lastProbe = { key, layouts: probeLayouts(sourceProgram, types, context) };
  context.probed = (types.length > 0 && lastProbe?.layouts) || [];
  return { setup: completeSetup(setup, context), context };
}
