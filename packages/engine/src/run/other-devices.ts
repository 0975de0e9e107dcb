import type { StoredExpectation } from "@clplay/jobs/run";
import { badInput, describeHint, firstError, matchesHint, type RunResult } from "@clplay/protocol";
import type { DeviceCatalog, Target } from "../drivers/catalog.ts";
import type { Project } from "../project/includes.ts";
import type { RunOptions } from "./options.ts";
import type { RunService } from "./service.ts";

/** For each buffer that is checked against another device: what that device makes of it. */
export async function resultsOfOtherDevices(
  { catalog, runs }: { catalog: DeviceCatalog; runs: RunService },
  project: Project,
  target: Target,
  options: RunOptions,
): Promise<Record<string, StoredExpectation>> {
  if (!Object.values(project.document.buffers ?? {}).some(({ expect }) => expect?.device)) return {};
  const { signal, timeoutSeconds, source = project } = options;
  // Both devices must get the same proposals.
  const { buffers, launches } = await runs.plan(project, target, { ...options, on: undefined });
  const unchecked = Object.fromEntries(Object.entries(buffers).map(([name, { expect: _, ...spec }]) => [name, spec]));
  const { main } = source.document;
  const plain = { ...project, document: { ...project.document, main, launches, buffers: unchecked } };
  const against: Record<string, StoredExpectation> = {};
  const done = new Map<string, RunResult>();
  for (const [name, { expect }] of Object.entries(buffers)) {
    const { device: hint, abs, rel, ulp } = expect ?? {};
    if (!hint) continue;
    const other =
      (await catalog.find((device) => device.id !== target.device.id && matchesHint(device, hint))) ??
      (matchesHint(target.device, hint) ? target : undefined);
    if (!other) throw badInput(`${name} is checked against ${describeHint(hint)}, which is not on this machine.`);
    const run =
      done.get(other.device.id) ?? (await runs.run(plain, other, { signal, timeoutSeconds, repeats: 0, values: 0 }));
    done.set(other.device.id, run);
    if (!run.ok || !run.runId)
      throw badInput(`The run to check against, on ${other.device.name}, failed: ${firstError(run.diagnostics)}`);
    const { path, layout, count } = runs.store.buffer(run.runId, name);
    against[name] = { path, bytes: layout.size * count, label: other.device.name, allowance: { abs, rel, ulp } };
  }
  return against;
}
