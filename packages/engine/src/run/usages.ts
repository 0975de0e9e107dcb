import { allLaunches, leavesOpen, mayEnqueue } from "@clplay/experiment/plan";
import { isErrorOf, type Kernel, type Setup } from "@clplay/protocol";
import { type Usage, usageInTree } from "@clplay/source/usage";
import { type Build, type BuiltProgram, isBuilt } from "../build/built.ts";
import type { Engine } from "../engine.ts";
import { unlessAborted } from "../promises.ts";
import { parsedProgram } from "./watch/parse.ts";

/** What the launched kernels do with their parameters, if anything is left to propose or to refuse and clang can read them. */
export async function usagesFor(
  engine: Engine,
  build: Build,
  setup: Setup,
  kernels: Kernel[],
  signal?: AbortSignal,
): Promise<Record<string, Usage> | undefined> {
  if (!isBuilt(build)) return undefined;
  if (!leavesOpen(setup, kernels) && !Object.values(build.program.sources.files).some(mayEnqueue)) return undefined;
  const launched =
    setup.launches.length > 0 ? allLaunches(setup).map(({ kernel }) => kernel) : [kernels[0]?.name ?? ""];
  return usagesOf(engine, build, launched, signal);
}

export async function usagesOf(
  engine: Engine,
  { program, target }: Pick<BuiltProgram, "program" | "target">,
  kernels: string[],
  signal?: AbortSignal,
): Promise<Record<string, Usage> | undefined> {
  try {
    const { tree } = await unlessAborted(parsedProgram(engine, program, target), signal);
    return Object.fromEntries(
      [...new Set(kernels)].flatMap((name) => {
        const usage = usageInTree(name, tree);
        return usage ? [[name, usage]] : [];
      }),
    );
  } catch (error) {
    if (isErrorOf(error, "cancelled")) throw error;
    return undefined;
  }
}
