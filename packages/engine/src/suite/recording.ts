import { leavesOpen, setupOf } from "@clplay/experiment/plan";
import { describeComparison } from "@clplay/experiment/verdict";
import { statOf } from "@clplay/jobs/disk";
import { badInput, type ClDocument, entryOf, type RunResult, type Tolerance } from "@clplay/protocol";
import { extensionOf } from "@clplay/protocol/paths";
import type { Engine } from "../engine.ts";
import { compareBuffers } from "../results/store.ts";
import { type RunOrder, withDocument } from "../run/launchable.ts";
import { type RunOptions, run } from "../run/run.ts";

/** A buffer to keep as its own expectation. With a `path`, the document expects that file already, and it is missing. */
export interface Recording {
  buffer: string;
  path?: string;
}

function missingFilesOf({ buffers = {}, files }: ClDocument): Recording[] {
  return Object.entries(buffers).flatMap(([buffer, { expect }]) => {
    const file = entryOf(files, expect?.file);
    const path = typeof file === "object" && extensionOf(expect?.file ?? "") === "npy" ? file.path : undefined;
    return path === undefined || statOf(path) ? [] : { buffer, path };
  });
}

/** An expectation that is there is never replaced. */
export const lacksExpectation = (document: ClDocument) =>
  missingFilesOf(document).length > 0 || !Object.values(document.buffers ?? {}).some(({ expect }) => expect);

/** Recording anew writes only the file, so another tolerance would be lost. */
function checkTolerance({ buffers }: ClDocument, buffer: string, given: Tolerance = {}): void {
  const own = entryOf(buffers, buffer)?.expect;
  const other = (["abs", "rel", "ulp"] as const).find(
    (kind) => given[kind] !== undefined && given[kind] !== own?.[kind],
  );
  if (other)
    throw badInput(
      `It is not recorded, since the expect of ${buffer} stays as it is. Set "${other}" there, or leave out --${other}.`,
    );
}

function outputsOf({ tune }: ClDocument, { buffers }: RunResult): Recording[] {
  const written = Object.entries(buffers).filter(
    ([name, { changed }]) => changed !== "nothing" && !tune?.scratch?.includes(name),
  );
  if (written.length === 0) throw badInput("There is nothing to record: the kernels changed no buffer.");
  return written.map(([buffer]) => ({ buffer }));
}

/** Runs a case for outputs that are fit to be expected: with no fault, from set inputs, and the same each time. */
export async function runToRecord(
  engine: Engine,
  order: RunOrder,
  options: RunOptions & { tolerance?: Tolerance },
): Promise<{ result: RunResult; recordings: Recording[] }> {
  const { document } = order.project;
  const missing = missingFilesOf(document);
  for (const { buffer } of missing) checkTolerance(document, buffer, options.tolerance);
  const buffers = Object.entries(document.buffers ?? {}).map(([name, spec]) => [
    name,
    missing.some(({ buffer }) => buffer === name) ? { ...spec, expect: undefined } : spec,
  ]);
  const bare = withDocument(order, { buffers: Object.fromEntries(buffers) });
  const result = await run(engine, bare, options);
  if (!result.ok || !result.runId) return { result, recordings: [] };
  if (leavesOpen(setupOf(bare.project.document), result.build.kernels))
    throw badInput(
      "It is not recorded, since some of its sizes or arguments are proposals, which can change. Set them: after a run in the page, Save as document does.",
    );
  const recordings = missing.length > 0 ? missing : outputsOf(document, result);
  const again = await run(engine, bare, { ...options, check: false });
  if (!again.ok || !again.runId) return { result: again, recordings: [] };
  for (const { buffer } of recordings) {
    const [first, second] = [engine.store.buffer(result.runId, buffer), engine.store.buffer(again.runId, buffer)];
    if (first.changed === "toNaN")
      throw badInput(`It is not recorded, since every value that changed in ${buffer} is NaN.`);
    const tolerance = entryOf(document.buffers, buffer)?.expect ?? options.tolerance ?? {};
    const comparison = await compareBuffers(second, first, "the run before", tolerance);
    if (!comparison.ok)
      throw badInput(
        `It is not recorded: ${describeComparison(buffer, first, comparison)} Look for a race with --check, or give a tolerance.`,
      );
  }
  engine.store.forget(again.runId);
  return { result, recordings };
}
