import type { Argument, Launch, Parameter, Sampler } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { formatBytes } from "@clplay/protocol/limits";
import { encodeElement, sum } from "../data/index.ts";
import { evaluate, type Scope } from "../expression/index.ts";
import { bytesOf, type PlannedBuffer, sizeOf, valueInFile } from "./buffers.ts";
import { about, kernelIn, layoutIn, type PlanContext } from "./context.ts";
import { checkSizes, type LaunchSizes } from "./launch-rules.ts";
import { describeParameter, elementType, imageTypeOf, kindOf, type ParameterKind } from "./parameters.ts";

export type PlannedArgument = { parameter: Parameter; argument: Argument } & (
  | { kind: "memory"; buffer: PlannedBuffer; offsetBytes: number }
  | { kind: "null" }
  | { kind: "value"; bytesAt(step: number): Uint8Array }
  | { kind: "local"; size: number }
  | { kind: "sampler"; sampler: Required<Pick<Sampler, "normalized" | "addressing" | "filter">> }
);

export interface PlannedLaunch extends LaunchSizes {
  kernel: string;
  args: PlannedArgument[];
}

const KIND_NAMES: Record<ParameterKind, string> = {
  buffer: "a buffer",
  image: "an image",
  local: "localBytes",
  sampler: "a sampler",
  value: "a value",
};

/** Makes `local0` to `local2` known, so that a global size can be rounded up to the local one. */
export const withLocalSize =
  (scope: Scope, local: number[] = []): Scope =>
  (name) =>
    /^local[012]$/.test(name) ? String(local[Number(name.at(-1))] ?? 1) : scope(name);

export const localSizeOf = ({ kernel, global, local }: Launch, context: PlanContext) =>
  local?.map((size) => sizeOf(size, context.scope)) ??
  kernelIn(context, kernel).requiredWorkGroupSize?.slice(0, global?.length);

function planArgument(
  parameter: Parameter,
  argument: Argument,
  buffers: PlannedBuffer[],
  scope: Scope,
  context: PlanContext,
): PlannedArgument {
  const { device } = context;
  const common = { parameter, argument };
  const buffer = buffers.find(({ name }) => name === argument.buffer);
  if (argument.buffer === null) {
    if (kindOf(parameter) === "buffer") return { ...common, kind: "null" };
    throw badInput(`it is ${describeParameter(parameter)}, and only a global or constant pointer can be NULL`);
  }
  if (argument.buffer !== undefined && !buffer) throw badInput(`there is no buffer "${argument.buffer}"`);
  const kind = buffer
    ? buffer.image
      ? "image"
      : "buffer"
    : argument.sampler
      ? "sampler"
      : argument.localBytes === undefined
        ? "value"
        : "local";
  if (kind !== kindOf(parameter))
    throw badInput(
      `it is ${describeParameter(parameter)}, so it takes ${KIND_NAMES[kindOf(parameter)]}, not ${KIND_NAMES[kind]}`,
    );
  if (buffer) {
    if (buffer.image && !device.images) throw badInput(`${device.name} has no image support`);
    if (buffer.image && parameter.type !== imageTypeOf(buffer))
      throw badInput(
        `it is ${parameter.type}, and ${buffer.name} is ${buffer.image.kind ? `an ${imageTypeOf(buffer)}` : `a plain ${buffer.shape?.length}D image`}`,
      );
    const offset = sizeOf(argument.offset ?? 0, scope, 0);
    if (offset > 0 && buffer.image) throw badInput("an image takes no offset");
    if (offset >= buffer.count)
      throw badInput(`its offset of ${offset} leaves nothing of the ${buffer.count} elements of ${buffer.name}`);
    const offsetBytes = offset * buffer.layout.size;
    if (parameter.space === "constant" && bytesOf(buffer) - offsetBytes > device.maxConstantBytes) {
      throw badInput(
        `${buffer.name} has ${formatBytes(bytesOf(buffer))}, over the device's limit of ${formatBytes(device.maxConstantBytes)} for constant memory`,
      );
    }
    return { ...common, kind: "memory", buffer, offsetBytes };
  }
  if (argument.localBytes !== undefined) return { ...common, kind: "local", size: sizeOf(argument.localBytes, scope) };
  if (argument.sampler) {
    const { normalized = false, addressing = "clamp_to_edge", filter = "nearest" } = argument.sampler;
    if (!normalized && addressing.endsWith("repeat"))
      throw badInput(`the addressing ${addressing} needs normalized coordinates`);
    return { ...common, kind: "sampler", sampler: { normalized, addressing, filter } };
  }
  const layout = layoutIn(context, elementType(parameter));
  const { expr, file, format, value = 0 } = argument;
  const encodeAt = (step: number) =>
    encodeElement(
      expr === undefined ? value : evaluate(expr, (name) => (name === "step" ? String(step) : scope(name))),
      layout,
    );
  const first = file === undefined ? encodeAt(0) : valueInFile({ file, format }, layout, context);
  return {
    ...common,
    kind: "value",
    bytesAt: (step) =>
      step === 0 || expr === undefined
        ? first
        : about(`Argument ${parameter.name} at step ${step}`, () => encodeAt(step)),
  };
}

/** Takes a completed launch. Names the first rule that it breaks, since drivers give only a status. */
export function planLaunch(
  launch: Launch,
  parameters: Parameter[],
  buffers: PlannedBuffer[],
  context: PlanContext,
): PlannedLaunch {
  const kernel = kernelIn(context, launch.kernel);
  return about(`Kernel ${kernel.name}`, () => {
    const local = localSizeOf(launch, context);
    const scope = withLocalSize(context.scope, local);
    const planned = {
      kernel: kernel.name,
      facts: kernel,
      global: launch.global?.map((size) => sizeOf(size, scope)) ?? [],
      local,
      offset: launch.offset?.map((size) => sizeOf(size, scope, 0)),
      args: parameters.map((parameter, at) =>
        about(`argument ${parameter.name}`, () =>
          planArgument(parameter, launch.args?.[at] ?? {}, buffers, scope, context),
        ),
      ),
    };
    checkSizes(planned, sum(planned.args.map((argument) => (argument.kind === "local" ? argument.size : 0))), context);
    return planned;
  });
}

export const buffersOf = ({ args }: PlannedLaunch) => [
  ...new Set(args.flatMap((argument) => (argument.kind === "memory" ? [argument.buffer] : []))),
];
