import type { Argument, Kernel, Launch, Parameter, Setup } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { lacksSize, planBuffer, sizeOf } from "./buffers.ts";
import type { PlanContext } from "./context.ts";
import { withLocalSize } from "./launches.ts";

/** One launch, as far as the user has settled it. */
export interface OpenLaunch {
  kernel: Kernel;
  parameters: Parameter[];
  given: (Argument | undefined)[];
  launch: Launch;
  buffers: Setup["buffers"];
  context: PlanContext;
  /** Whether another launch takes the parameter's buffer too. */
  isShared(parameter: Parameter): boolean;
}

/** A pointer whose buffer has its size already. */
export interface GivenBuffer {
  parameter: Parameter;
  /** From the pointer on. This may read a file. */
  measure(): { count: number; shape?: number[] };
}

export const givenBuffersOf = ({ parameters, given, buffers, context }: OpenLaunch): GivenBuffer[] =>
  parameters.flatMap((parameter, at) => {
    const name = given[at] ? given[at].buffer : parameter.name;
    const spec = entryOf(buffers, name);
    if (!name || !spec || lacksSize(spec)) return [];
    let whole: ReturnType<GivenBuffer["measure"]> | undefined;
    const measure = () => {
      whole ??= planBuffer(name, spec, context);
      const offset = sizeOf(given[at]?.offset ?? 0, withLocalSize(context.scope), 0);
      return { count: Math.max(1, whole.count - offset), shape: offset === 0 ? whole.shape : undefined };
    };
    return { parameter, measure };
  });
