import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { bytesOf } from "@clplay/experiment/plan";
import { faultsOf } from "@clplay/experiment/verdict";
import type { Execution, StoredExpectation } from "@clplay/jobs/run";
import { badInput, ClplayError, describeHint, firstError, isErrorOf, matchesHint, type Setup } from "@clplay/protocol";
import { builtOrThrow } from "../build/built.ts";
import type { Target } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";
import { execute } from "./execute.ts";
import { Findings } from "./findings.ts";
import { buildToLaunch, type Launchable, type LaunchOptions, withDocument } from "./launchable.ts";
import { completedSetup } from "./plan.ts";

type Options = Pick<LaunchOptions, "signal" | "timeoutSeconds"> & { folder: string };

async function executeOn(engine: Engine, own: Launchable, setup: Setup, target: Target, options: Options) {
  const { signal, timeoutSeconds } = options;
  const buffers = Object.fromEntries(
    Object.entries(setup.buffers).map(([name, { expect: _, ...spec }]) => [name, spec]),
  );
  // A binary fits one device, so the other takes the source.
  const { main } = (own.source ?? own).project.document;
  const { project } = withDocument(own, { ...setup, buffers, main });
  try {
    const other = builtOrThrow(
      await buildToLaunch(engine, { project, target }, { signal, timeoutSeconds, role: "run" }),
    );
    const findings = target.device.type === "simulator" ? new Findings(other.program) : undefined;
    const wanted = { folder: mkdtempSync(join(options.folder, "other-")), against: {}, repeats: 0, values: 0 };
    const execution = await execute(engine, other, wanted, { signal, timeoutSeconds, onStderr: findings?.add });
    const fault = firstError([...(findings?.collect() ?? []), ...faultsOf(execution)]);
    if (fault) throw badInput(fault);
    return execution;
  } catch (error) {
    if (isErrorOf(error, "cancelled") || !(error instanceof ClplayError)) throw error;
    throw badInput(`The run to check against, on ${target.device.name}, failed: ${error.message}`);
  }
}

/** For each buffer with an `expect.device`: what that device makes of it, in a file below `folder`. */
export async function expectedByDevices(
  engine: Engine,
  own: Launchable,
  options: Options,
): Promise<Record<string, StoredExpectation>> {
  if (!Object.values(own.project.document.buffers ?? {}).some(({ expect }) => expect?.device)) return {};
  // Both devices must get the same proposals.
  const setup = await completedSetup(own, options.signal);
  const against = new Map<string, StoredExpectation>();
  const done = new Map<string, Execution>();
  for (const [name, { expect }] of Object.entries(setup.buffers)) {
    const { device: hint, abs, rel, ulp } = expect ?? {};
    if (!hint) continue;
    const other =
      (await engine.catalog.find((device) => device.id !== own.target.device.id && matchesHint(device, hint))) ??
      (matchesHint(own.target.device, hint) ? own.target : undefined);
    if (!other) throw badInput(`${name} is checked against ${describeHint(hint)}, which is not on this machine.`);
    const execution = done.get(other.device.id) ?? (await executeOn(engine, own, setup, other, options));
    done.set(other.device.id, execution);
    for (const { path, result } of execution.buffers.filter((buffer) => buffer.name === name))
      against.set(name, {
        path,
        bytes: bytesOf(result),
        label: other.device.name,
        allowance: { abs, rel, ulp },
        changed: result.changed,
        isItself: other === own.target && !own.source,
      });
  }
  return Object.fromEntries(against);
}
