import { type Diagnostic, type Launch, referenceWithin, type Setup, type Size } from "@clplay/protocol";
import { badInput, ClplayError } from "@clplay/protocol/errors";
import { formatBytes, limits } from "@clplay/protocol/limits";
import { bytesOf, type PlannedBuffer, planBuffer, sizeOf } from "./buffers.ts";
import { about, kernelIn, type PlanContext } from "./context.ts";
import { buffersOf, type PlannedArgument, type PlannedLaunch, planLaunch } from "./launches.ts";
import { holdsSameScalars, isWritable, parametersOf } from "./parameters.ts";

/** A run with every size worked out and every rule checked. */
export interface Plan {
  buffers: PlannedBuffer[];
  launches: PlannedLaunch[];
  steps: number;
  /** For each buffer that is checked against reference kernels: their launches. */
  references: Map<PlannedBuffer, PlannedLaunch[]>;
  warnings: Diagnostic[];
}

/** The run's launches, and then each reference's. Records and choices count launches in this order. */
export const sequencesOf = ({ launches, references }: Plan) => [launches, ...references.values()];

export const totalBytes = (buffers: PlannedBuffer[]) => buffers.reduce((sum, buffer) => sum + bytesOf(buffer), 0);

function passedBy(planned: PlannedArgument, steps: number) {
  if (planned.kind === "memory") return [planned.buffer.name, planned.offsetBytes];
  if (planned.kind === "sampler") return planned.sampler;
  if (planned.kind !== "value") return planned.kind;
  const { expr = "" } = planned.argument;
  return [...planned.bytesAt(0), ...planned.bytesAt(steps - 1), steps > 2 && /\bstep\b/.test(expr) && expr];
}

/** Neither work-groups of another size nor another spelling of a size or a value make it another launch. */
const workOf = ({ kernel, global, offset, args }: PlannedLaunch, steps: number) =>
  JSON.stringify([
    kernel,
    [0, 1, 2].map((axis) => [global[axis] ?? 1, offset?.[axis] ?? 0]),
    args.map((argument) => passedBy(argument, steps)),
  ]);

/** Whether the launches that give a buffer its expected content only do again what the run's own do. */
export function isOwnReference({ launches, references, steps }: Plan, buffer: PlannedBuffer): boolean {
  const keyOf = (launch: PlannedLaunch) => workOf(launch, steps);
  const reference = references.get(buffer) ?? [];
  const writers = (all: PlannedLaunch[]) =>
    all
      .filter(({ args }) =>
        args.some((arg) => arg.kind === "memory" && arg.buffer === buffer && isWritable(arg.parameter)),
      )
      .map(keyOf)
      .join();
  const own = launches.map(keyOf);
  return reference.every((launch) => own.includes(keyOf(launch))) && writers(reference) === writers(launches);
}

/** Takes a completed setup. */
export function planRun(setup: Setup, steps: Size, context: PlanContext): Plan {
  const buffers = Object.entries(setup.buffers).map(([name, spec]) => planBuffer(name, spec, context));
  const bytes = totalBytes(buffers);
  const { globalMemoryBytes } = context.device;
  if (bytes > globalMemoryBytes)
    throw badInput(
      `The buffers take ${formatBytes(bytes)}, over the device's ${formatBytes(globalMemoryBytes)} of memory.`,
    );
  if (bytes > limits.runBytes)
    throw new ClplayError(
      "limit",
      `The buffers take ${formatBytes(bytes)}, over the limit of ${formatBytes(limits.runBytes)} for one run.`,
    );
  const plan = (launch: Launch) =>
    planLaunch(launch, parametersOf(kernelIn(context, launch.kernel), launch, setup.buffers), buffers, context);
  const launches = setup.launches.map(plan);
  const references = new Map(
    buffers.flatMap((buffer) => {
      const reference = referenceWithin(buffer.spec.expect);
      return reference ? [[buffer, reference.map(plan)] as const] : [];
    }),
  );
  for (const [buffer, reference] of references) {
    if (!reference.some((launch) => buffersOf(launch).includes(buffer)))
      throw badInput(`Buffer ${buffer.name}: no reference launch takes it. Pass it to one in "args".`);
  }
  const warnings = buffers.flatMap(({ notes }) =>
    notes.map((message): Diagnostic => ({ severity: "warning", message })),
  );
  for (const { kernel, args } of launches) {
    for (const argument of args) {
      if (argument.kind !== "memory") continue;
      const { buffer, parameter } = argument;
      buffer.writable ||= isWritable(parameter);
      if (holdsSameScalars(buffer.layout.type, parameter)) continue;
      warnings.push({
        severity: "warning",
        message: `Kernel ${kernel} reads the bytes of ${buffer.name}, a buffer of ${buffer.layout.type}, as ${parameter.type}.`,
      });
    }
  }
  return { buffers, launches, steps: about("Steps", () => sizeOf(steps, context.scope)), references, warnings };
}
