import { type Argument, imageTypes, type Parameter } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { entryOf } from "@clplay/protocol/records";
import { usageInText } from "@clplay/source/usage";
import { builtinLayout } from "../data/index.ts";
import { holdsPointers } from "../struct-probe/declarations.ts";
import type { PlanContext } from "./context.ts";
import { elementType, kindOf } from "./parameters.ts";

export const mayEnqueue = (source: string) => source.includes("enqueue_kernel");

/** Drivers tell a pipe by its packets' type, and not all set the qualifier for it. Only images have an access too. */
const isPipe = (parameter: Parameter) =>
  parameter.access !== "none" && kindOf(parameter) === "buffer" && !parameter.type.includes("*");

function lacked(parameter: Parameter): string | undefined {
  const { type } = parameter;
  if (isPipe(parameter)) return "pipes";
  if (type === "queue_t") return "device queues";
  if (type.endsWith("**")) return "shared virtual memory (SVM)";
  return kindOf(parameter) === "image" && !imageTypes.includes(type) ? "depth or multi-sample images" : undefined;
}

/** No argument shows this where the kernel takes the device's default queue. */
export function refuseEnqueuing(kernel: string, { usages, source }: PlanContext): void {
  const usage = entryOf(usages, kernel) ?? (mayEnqueue(source) ? usageInText(kernel, source) : undefined);
  if (usage?.enqueues)
    throw badInput("it calls enqueue_kernel, and clplay has no device queues. The kernel builds, but cannot be run");
}

/** A driver takes a plain buffer for most of these, and then crashes or computes nothing. */
export function refuseUnsupported(parameters: Parameter[], given: (Argument | undefined)[], source: string): void {
  for (const [at, parameter] of parameters.entries()) {
    const [{ name, type }, lack] = [parameter, lacked(parameter)];
    if (lack)
      throw badInput(
        `${name} is ${isPipe(parameter) ? "pipe " : ""}${type}, and clplay has no ${lack}. The kernel builds, but cannot be run`,
      );
    const held = elementType(parameter);
    const isFromHost = kindOf(parameter) === "buffer" || kindOf(parameter) === "value";
    if (isFromHost && !given[at] && !builtinLayout(held) && holdsPointers(held, source))
      throw badInput(
        `${name} holds pointers, which a host passes in shared virtual memory (SVM), and clplay has none. If the kernel sets them itself or never follows them, give ${name} zeros`,
      );
  }
}
