import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Comparer, countUnchanged, Elements } from "@clplay/experiment/data";
import { bytesOf, isOwnReference, type PlannedBuffer } from "@clplay/experiment/plan";
import { incomparable, type StrayWrite, weighed } from "@clplay/experiment/verdict";
import { pathOfPart, readRange, writeRange } from "@clplay/jobs/buffer-file";
import type { ReferencesJob, RunJob, StoredExpectation } from "@clplay/jobs/run";
import type { Change } from "@clplay/protocol";
import type { LoadedPlan } from "./loaded-plan.ts";

/** Runs the reference kernels from the same inputs, unless their result is at hand already. */
export function runReferences(loaded: LoadedPlan, job: ReferencesJob & Partial<RunJob>) {
  const { folder, against = {}, sweepId, skipsReferences } = job;
  const { references, steps, buffers } = loaded.plan;
  // What a sweep starts from is another program than its trials, though the launches are the same.
  const stored = new Map(
    Object.entries(against).map(([name, known]) => [name, sweepId ? { ...known, isItself: false } : known]),
  );
  const strayWrites: StrayWrite[] = [];
  for (const [buffer, launches] of references) {
    if (skipsReferences || stored.get(buffer.name)?.bytes === bytesOf(buffer)) continue;
    const path = join(folder, `expected-${buffers.indexOf(buffer)}`);
    mkdirSync(folder, { recursive: true });
    loaded.upload();
    for (let step = 0; step < steps; step++) loaded.step(launches, step);
    const memory = loaded.memoryOf(buffer);
    const changes = memory.changeFinder();
    memory.download((elements, first) => {
      changes.add(elements, first);
      appendFileSync(path, elements.bytes);
    });
    const reference = [...new Set(launches.map(({ kernel }) => kernel))].join(" or ");
    strayWrites.push(...loaded.strayWrites().map((write) => ({ ...write, reference })));
    const { abs, rel, ulp } = buffer.spec.expect ?? {};
    stored.set(buffer.name, {
      path,
      bytes: bytesOf(buffer),
      label: `the kernel ${launches.at(-1)?.kernel}`,
      allowance: { abs, rel, ulp },
      changed: changes.change,
      isItself: isOwnReference(loaded.plan, buffer),
    });
  }
  return { stored, strayWrites };
}

/** Takes a buffer's result a chunk at a time, and compares it with what is expected. One that is kept has a `path`. */
export function checkerFor(buffer: PlannedBuffer, stored: StoredExpectation | undefined, path?: string) {
  const { layout, spec, writable, fillExpected } = buffer;
  if (!fillExpected && !stored) return undefined;
  if (stored && stored.bytes !== bytesOf(buffer)) return { comparison: () => incomparable(buffer, stored.label) };
  const comparer = stored
    ? new Comparer(stored.label, stored.allowance)
    : new Comparer(spec.expect?.file ?? "the expected values", spec.expect ?? {});
  let unchanged = 0;
  return {
    comparison: (changed: Change) =>
      weighed({ ...comparer.comparison, ...(unchanged > 0 && { unchanged }) }, { writable, changed }, stored ?? {}),
    add(actual: Elements, first: number) {
      const { length } = actual.bytes;
      const bytes = stored ? readRange(stored.path, first * layout.size, length) : new Uint8Array(length);
      if (!stored) fillExpected?.(bytes, first);
      const expected = new Elements(layout, bytes);
      if (!path) return comparer.add(actual, expected, first);
      let wrong: Uint8Array | undefined;
      comparer.add(actual, expected, first, (index) => {
        wrong ??= new Uint8Array(actual.length);
        wrong[index] = 1;
      });
      if (wrong) {
        writeRange(pathOfPart(path, "wrong"), first * layout.slots.length, wrong);
        writeRange(pathOfPart(path, "expected"), first * layout.size, bytes);
      }
      if (!stored) return;
      const input = new Uint8Array(length);
      buffer.fill(input, first);
      unchanged += countUnchanged(new Elements(layout, input), actual, expected);
    },
  };
}
