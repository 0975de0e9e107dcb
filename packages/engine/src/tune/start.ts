import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { type Allowance, ON_ONE_DEVICE } from "@clplay/experiment/data";
import { changedIn, describeConfiguration, idlenessOf } from "@clplay/experiment/tuning";
import { faultsOf, partlyWritten } from "@clplay/experiment/verdict";
import type { Execution, StoredExpectation } from "@clplay/jobs/run";
import { badInput, ClplayError, type Configuration, type Diagnostic, type Tolerance } from "@clplay/protocol";
import type { Engine } from "../engine.ts";
import { expecting } from "../run/apart.ts";
import { expectedByDevices } from "../run/expected-devices.ts";
import { expectedByPrograms } from "../run/expected-programs.ts";
import type { PreparedSweep } from "./prepare.ts";
import { configured, failureOf, type Subject, type TrialRunner } from "./trial-runner.ts";

/** A buffer with no `expect` of its own must come out as it did at the start. */
function outputsOf(start: Execution, scratch: string[], allowance: Allowance): Record<string, StoredExpectation> {
  const open = start.buffers.filter(({ name, result }) => result.writable && !result.check && !scratch.includes(name));
  return Object.fromEntries(
    open.map((buffer) => [buffer.name, expecting(buffer, "the starting configuration", allowance)]),
  );
}

function describeReference(outputs: string[], start: Configuration, own: Map<string, string>): Diagnostic {
  const held = `${outputs.join(", ")} ${outputs.length > 1 ? "were" : "was"} only held against`;
  const chosen = Object.keys(start.defines).filter((name) => own.get(name) !== start.defines[name]);
  if (chosen.length === 0) return { severity: "note", message: `${held} the program as it stands.` };
  return {
    severity: "warning",
    message: `${held} ${describeConfiguration(start)}, the first configuration that meets the constraints, which may be wrong itself.`,
    hint: `Give ${chosen.join(", ")} a value that you trust among the document's defines, or expect values, a file or another kernel's result.`,
  };
}

interface Starting {
  runner: TrialRunner;
  subject: Subject;
  prepared: Pick<PreparedSweep, "starts" | "ownValues">;
  folder: string;
  timeoutSeconds?: number;
  tolerance?: Tolerance;
}

/** Runs one configuration, which gives what the others must match and, unless the user has said, how long they may take. */
async function startFrom(engine: Engine, start: Configuration, starting: Starting): Promise<void> {
  const { runner, subject, prepared, folder, timeoutSeconds } = starting;
  const { setup, outputs } = subject;
  const turns = engine.scheduler.turnsOn(subject.start.target.device);
  const unbuilt = await turns.compiling(() => runner.build(start));
  if (unbuilt) throw badInput(unbuilt.message ?? "It does not build.");

  const startedAt = performance.now();
  const execution = await turns.untimed(() => runner.execute(start, folder, true));
  const seconds = (performance.now() - startedAt) / 1000;
  const [fault] = faultsOf(execution);
  // A reference that has overrun its buffer gives nothing to go by, and must fail each trial too.
  if (!execution.strayWrites.some(({ reference }) => reference)) subject.against = execution.expectations;
  subject.report([...execution.warnings, ...partlyWritten(execution)]);
  if (fault) throw badInput(fault.message);
  if (idlenessOf(execution)) throw badInput(`it ${idlenessOf(execution)}.`);

  if (timeoutSeconds === undefined) subject.runSeconds = Math.min(subject.runSeconds, Math.ceil(10 + 10 * seconds));
  const held = outputsOf(execution, outputs.scratch, starting.tolerance ?? ON_ONE_DEVICE);
  subject.against = { ...subject.against, ...held };
  outputs.changed = changedIn(execution);
  // Another device runs the starting configuration too, and so does a kernel that is its own reference.
  const isOfStart = ({ name, result }: Execution["buffers"][number]) =>
    Object.hasOwn(held, name) || setup.buffers[name]?.expect?.device || result.check?.inconclusive === "itself";
  const names = changedIn({ ...execution, buffers: execution.buffers.filter(isOfStart) });
  if (names.length > 0) subject.report([describeReference(names, start, prepared.ownValues)]);
}

/** Returns the starting configuration, if it is right. With an `expect`, a sweep can do without one. */
export async function runStart(engine: Engine, starting: Starting): Promise<Configuration | undefined> {
  const { subject, prepared, timeoutSeconds } = starting;
  const expected = Object.entries(subject.setup.buffers).flatMap(([name, { expect }]) => (expect ? name : []));
  if (starting.tolerance && expected.length > 0) {
    const message = `The tolerance that you gave does not hold for ${expected.join(", ")}, where that of the expect decides.`;
    subject.report([{ severity: "warning", message }]);
  }
  let failure = "";
  for await (const start of prepared.starts()) {
    const folder = mkdtempSync(join(starting.folder, "start-"));
    const own = configured(subject, subject.start, start);
    const options = { signal: subject.signal, timeoutSeconds, folder };
    subject.against = {
      ...(await expectedByDevices(engine, own, options)),
      ...(await expectedByPrograms(engine, own, options)).against,
    };
    try {
      await startFrom(engine, start, { ...starting, folder });
      return start;
    } catch (error) {
      failure = `(${describeConfiguration(start)}) failed: ${failureOf(error).message}`;
    }
  }
  if (expected.length === 0)
    throw new ClplayError(
      "failed",
      `With no expect, the starting configuration is the one to match, and it ${failure}`,
    );
  subject.report([{ severity: "warning", message: `The starting configuration ${failure}` }]);
  return undefined;
}
