import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Allowance, Comparer, Elements } from "@clplay/cl-core/data";
import type { Session } from "@clplay/cl-core/native/run";
import { bytesOf, type PlannedBuffer } from "@clplay/cl-core/plan";
import { readRange } from "../../run/buffer-file.ts";

/** Expected content that lies in a file, such as another run's result. */
export interface StoredExpectation {
  path: string;
  bytes: number;
  label: string;
  allowance: Allowance;
}

/** Runs the reference kernels from the same inputs, unless their result is at hand already. */
export function runReferences(
  session: Session,
  folder: string,
  known: Record<string, StoredExpectation>,
): Record<string, StoredExpectation> {
  const { references, steps, buffers } = session.plan;
  const stored = Object.fromEntries(
    buffers.flatMap((buffer) =>
      known[buffer.name]?.bytes === bytesOf(buffer) ? [[buffer.name, known[buffer.name] as StoredExpectation]] : [],
    ),
  );
  for (const [buffer, launches] of references) {
    if (Object.hasOwn(stored, buffer.name)) continue;
    const path = join(folder, `expected-${buffers.indexOf(buffer)}`);
    mkdirSync(folder, { recursive: true });
    session.upload();
    for (let step = 0; step < steps; step++) session.step(launches, step);
    session.memoryOf(buffer).download(({ bytes }) => appendFileSync(path, bytes));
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
