import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Comparer, Elements } from "@clplay/experiment/data";
import { bytesOf, type PlannedBuffer } from "@clplay/experiment/plan";
import { readRange } from "@clplay/jobs/buffer-file";
import type { StoredExpectation } from "@clplay/jobs/run";
import type { LoadedPlan } from "./loaded-plan.ts";

/** Runs the reference kernels from the same inputs, unless their result is at hand already. */
export function runReferences(
  loaded: LoadedPlan,
  folder: string,
  known: Record<string, StoredExpectation>,
): Record<string, StoredExpectation> {
  const { references, steps, buffers } = loaded.plan;
  const stored = Object.fromEntries(
    buffers.flatMap((buffer) =>
      known[buffer.name]?.bytes === bytesOf(buffer) ? [[buffer.name, known[buffer.name] as StoredExpectation]] : [],
    ),
  );
  for (const [buffer, launches] of references) {
    if (Object.hasOwn(stored, buffer.name)) continue;
    const path = join(folder, `expected-${buffers.indexOf(buffer)}`);
    mkdirSync(folder, { recursive: true });
    loaded.upload();
    for (let step = 0; step < steps; step++) loaded.step(launches, step);
    loaded.memoryOf(buffer).download(({ bytes }) => appendFileSync(path, bytes));
    const { abs, rel, ulp } = buffer.spec.expect ?? {};
    stored[buffer.name] = {
      path,
      bytes: bytesOf(buffer),
      label: `the kernel ${launches.at(-1)?.kernel}`,
      allowance: { abs, rel, ulp },
    };
  }
  return stored;
}

/** Takes a buffer's result a chunk at a time, and compares it with what is expected. */
export function checkerFor({ layout, spec, fillExpected }: PlannedBuffer, stored?: StoredExpectation) {
  if (!fillExpected && !stored) return undefined;
  const comparer = stored
    ? new Comparer(stored.label, stored.allowance)
    : new Comparer(spec.expect?.file ?? "the expected values", spec.expect ?? {});
  return {
    comparer,
    add(actual: Elements, first: number) {
      const { length } = actual.bytes;
      const bytes = stored ? readRange(stored.path, first * layout.size, length) : new Uint8Array(length);
      if (!stored) fillExpected?.(bytes, first);
      comparer.add(actual, new Elements(layout, bytes), first);
    },
  };
}
