import type { Argument, Kernel, Launch, Parameter, Setup, Size } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { namesIn } from "../expression/index.ts";
import { sizeOf } from "./buffers.ts";
import type { PlanContext } from "./context.ts";
import { localSizeOf, withLocalSize } from "./launches.ts";
import { isWritable } from "./parameters.ts";
import { type Pass, passesOf } from "./usage.ts";

/** What a reference launch takes for a parameter that it leaves open. */
export type Inheritance = (parameter: Parameter) => Argument | undefined;

/**
 * Gives a reference the sizes of the launch that it checks. In those, `local0` is that launch's local size, unless the
 * reference has one of its own that would not divide the result.
 */
export function sizedLike(reference: Launch, like: Launch, context: PlanContext): Launch {
  const scope = withLocalSize(context.scope, localSizeOf(like, context));
  const isOfLocal = (size: Size) => [...namesIn(String(size), context.scope)].some((name) => /^local[012]$/.test(name));
  const settled = (size: Size) => (isOfLocal(size) ? sizeOf(size, scope, 0) : size);
  const own = localSizeOf({ ...reference, global: like.global }, context);
  const global = like.global?.map((size, axis) =>
    isOfLocal(size) && sizeOf(size, scope, 0) % (own?.[axis] ?? 1) !== 0 ? size : settled(size),
  );
  return { ...(like.offset && { offset: like.offset.map(settled) }), ...reference, global };
}

const writes = ({ parameter }: Pass) => parameter !== undefined && isWritable(parameter);

/**
 * A reference takes the arguments of the last of `launches`, and else of an earlier one. But it starts from the run's
 * inputs, where a buffer between two launches is still empty. Unless a reference launch `before` it fills that buffer,
 * it stands for the whole pipeline, and reads what the pipeline reads.
 */
export function inheritanceFrom(
  { launches, buffers }: Setup,
  checked: string,
  before: Launch[],
  kernels: Kernel[],
): Inheritance {
  const passesIn = (some: Launch[]) => some.flatMap((launch) => passesOf(launch, buffers, kernels));
  const isEmpty = ({ buffer }: Pass) => (entryOf(buffers, buffer)?.init?.kind ?? "zero") === "zero";
  const filled = [checked, ...passesIn(before).flatMap((pass) => (writes(pass) ? pass.buffer : []))];
  const middles = passesIn(launches.slice(0, -1)).filter(
    (pass) => writes(pass) && isEmpty(pass) && !filled.includes(pass.buffer),
  );

  /** The one input from which the launches make a middle buffer. */
  function sourceOf(middle: Pass): string | undefined {
    const earlier = middles.filter(({ launch }) => launches.indexOf(launch) < launches.indexOf(middle.launch));
    const sources = passesIn([middle.launch]).flatMap((pass) => {
      const made = earlier.find(({ buffer }) => buffer === pass.buffer);
      return made ? [sourceOf(made)] : writes(pass) && isEmpty(pass) ? [] : [pass.buffer];
    });
    return new Set(sources).size === 1 ? sources[0] : undefined;
  }

  return (parameter) => {
    const { name } = parameter;
    const alike = launches.flatMap(({ args = [] }) => args.filter((argument) => argument.name === name));
    const middleOf = (argument?: Argument) => middles.find(({ buffer }) => buffer === argument?.buffer);
    const last = alike.at(-1);
    const middle = middleOf(last);
    if (!middle) return last;
    const input = alike.find((argument) => !middleOf(argument));
    // One that can write the buffer may use it as the pipeline does.
    const source = isWritable(parameter) ? undefined : sourceOf(middle);
    return input ?? (source === undefined ? last : { name, buffer: source });
  };
}
