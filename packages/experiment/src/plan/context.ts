import type { Device, Kernel, Layout } from "@clplay/protocol";
import { badInput, ClplayError } from "@clplay/protocol/errors";
import type { Usage } from "@clplay/source/usage";
import { builtinLayout } from "../data/index.ts";
import type { DataFile } from "../data-files/index.ts";
import type { Scope } from "../expression/index.ts";

/** All that turning a document into a run depends on. */
export interface PlanContext {
  device: Device;
  kernels: Kernel[];
  /** The program's text with its headers; empty for a binary. */
  source: string;
  /** By kernel, where clang has read the program. */
  usages?: Record<string, Usage>;
  /** The option string that the driver got. */
  options: string;
  /** Whether the driver got a binary or SPIR-V, whose language version the options do not tell. */
  isCompiled?: boolean;
  scope: Scope;
  /** The layouts that the compiler gave. */
  probed: Layout[];
  openFile(name: string): DataFile;
}

export function layoutIn({ probed }: PlanContext, type: string): Layout {
  const layout = builtinLayout(type) ?? probed.find((candidate) => candidate.type === type);
  if (!layout) throw badInput(`the layout of the type "${type}" is not known`);
  return layout;
}

export function kernelIn({ kernels }: Pick<PlanContext, "kernels">, name: string): Kernel {
  const kernel = kernels.find((candidate) => candidate.name === name);
  if (!kernel)
    throw badInput(
      `The program has no kernel "${name}". It has: ${kernels.map((other) => other.name).join(", ") || "none"}.`,
    );
  return kernel;
}

/** Puts the subject in front of an error that is a clause, such as "300 is out of range for uchar". */
export function about<Result>(subject: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof ClplayError)) throw error;
    throw new ClplayError(error.kind, `${subject}: ${error.message.replace(/\.?$/, ".")}`, error.reason);
  }
}
