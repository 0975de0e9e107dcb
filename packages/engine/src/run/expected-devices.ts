import type { Execution, StoredExpectation } from "@clplay/jobs/run";
import { badInput, ClplayError, describeHint, isErrorOf, matchesHint, type Setup } from "@clplay/protocol";
import { builtOrThrow } from "../build/built.ts";
import type { Target } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";
import { type ApartOptions, executeApart, expecting } from "./apart.ts";
import { buildToLaunch, type Launchable, withDocument } from "./launchable.ts";
import { completedSetup } from "./plan.ts";

async function executeOn(engine: Engine, own: Launchable, setup: Setup, target: Target, options: ApartOptions) {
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
    return await executeApart(engine, other, options);
  } catch (error) {
    if (isErrorOf(error, "cancelled") || !(error instanceof ClplayError)) throw error;
    throw badInput(`The run to check against, on ${target.device.name}, failed: ${error.message}`);
  }
}

/** For each buffer with an `expect.device`: what that device makes of it, in a file below `folder`. */
export async function expectedByDevices(
  engine: Engine,
  own: Launchable,
  options: ApartOptions,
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
    for (const buffer of execution.buffers.filter((one) => one.name === name))
      against.set(name, {
        ...expecting(buffer, other.device.name, { abs, rel, ulp }),
        isItself: other === own.target && !own.source,
      });
  }
  return Object.fromEntries(against);
}
