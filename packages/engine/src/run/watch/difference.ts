import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { describeComparison } from "@clplay/experiment/verdict";
import type { Execution } from "@clplay/jobs/run";
import type { Engine } from "../../engine.ts";
import { compareBuffers } from "../../results/store.ts";
import { execute } from "../execute.ts";
import type { Launchable } from "../launchable.ts";
import { type Watched, type WatchOptions, watch } from "./watch.ts";

const UNFUSED = "#pragma OPENCL FP_CONTRACT OFF\n";

async function firstDifference({ buffers }: Execution, outputs: Iterable<[name: string, path: string]> = []) {
  const paths = new Map(outputs);
  for (const { name, path, result } of buffers) {
    const other = paths.get(name);
    const comparison =
      other && (await compareBuffers({ ...result, path }, { ...result, path: other }, "the watched run"));
    if (comparison && !comparison.ok) return describeComparison(name, result, comparison);
  }
  return undefined;
}

function unfused(built: Launchable): Launchable {
  const { job } = built.program;
  const code = job.code.kind === "source" ? { ...job.code, text: UNFUSED + job.code.text } : job.code;
  return { ...built, program: { ...built.program, job: { ...job, code, key: `${job.key}-unfused` } } };
}

/** How the watched run's output differs from the program's own, unless that is no sign of another computation. */
export async function differenceOf(
  engine: Engine,
  built: Launchable,
  { watch: { outputs }, dependsOnOrder }: Watched,
  execution: Execution,
  options: WatchOptions & { folder: string },
): Promise<string | undefined> {
  const difference = dependsOnOrder ? undefined : await firstDifference(execution, outputs);
  if (!difference) return undefined;
  const { check, profilerFor, signal, timeoutSeconds } = options;
  const newFolder = () => mkdtempSync(join(options.folder, "again-"));
  const plainRun = (program: Launchable) =>
    execute(engine, program, { folder: newFolder(), against: {}, repeats: 0, values: 0 }, { signal, timeoutSeconds });
  const again = await plainRun(built);
  if (
    await firstDifference(
      execution,
      again.buffers.map(({ name, path }) => [name, path]),
    )
  )
    return undefined;

  // A compiler fuses other multiplications and additions among the probes, and a chaotic kernel makes much of that.
  const second = await watch(engine, built, {
    check,
    profilerFor,
    signal,
    timeoutSeconds,
    folder: newFolder(),
    prelude: UNFUSED,
  });
  const unfusedOutputs = "watch" in second && second.watch.outputs;
  return unfusedOutputs && !(await firstDifference(await plainRun(unfused(built)), unfusedOutputs))
    ? undefined
    : difference;
}
