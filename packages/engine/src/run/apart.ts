// Runs whose only use is that others are held against them.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { Allowance } from "@clplay/experiment/data";
import { bytesOf } from "@clplay/experiment/plan";
import { faultsOf, judgeSighting, together } from "@clplay/experiment/verdict";
import type { Execution, StoredExpectation } from "@clplay/jobs/run";
import { badInput, firstError, placeOf } from "@clplay/protocol";
import type { Engine } from "../engine.ts";
import { execute } from "./execute.ts";
import { Findings } from "./findings.ts";
import type { Launchable, LaunchOptions } from "./launchable.ts";
import { type WatchOptions, watch } from "./watch/watch.ts";

export type ApartOptions = Pick<LaunchOptions, "signal" | "timeoutSeconds"> & { folder: string };

export const expecting = (
  { path, result }: Execution["buffers"][number],
  label: string,
  allowance: Allowance,
): StoredExpectation => ({ path, bytes: bytesOf(result), label, allowance, changed: result.changed });

/** The first fault that watching finds, a race only if there is no other, and what it left out. */
export async function faultInside(engine: Engine, built: Launchable, options: WatchOptions) {
  const outcome = await watch(engine, built, options);
  const { checks } = "sighting" in outcome ? judgeSighting(outcome.sighting) : together(outcome);
  const errors =
    "sighting" in outcome ? outcome.sighting.findings.filter(({ diagnostic }) => diagnostic.severity === "error") : [];
  const { check, diagnostic: fault } = errors.find((finding) => finding.check !== "races") ?? errors[0] ?? {};
  return {
    outcome,
    fault: fault && `${placeOf(fault)}: ${fault.message}`,
    isRace: check === "races",
    reasons: checks.flatMap(({ reason }) => reason ?? []),
  };
}

/** Leaves the buffers below `folder`. Any fault throws. */
export async function executeApart(
  engine: Engine,
  built: Launchable,
  { signal, timeoutSeconds, folder }: ApartOptions,
) {
  const findings = built.target.device.type === "simulator" ? new Findings(built.program) : undefined;
  const wanted = { folder: mkdtempSync(join(folder, "other-")), against: {}, repeats: 0, values: 0 };
  const execution = await execute(engine, built, wanted, { signal, timeoutSeconds, onStderr: findings?.add });
  const fault = firstError([...(findings?.collect() ?? []), ...faultsOf(execution)]);
  if (fault) throw badInput(fault);
  return execution;
}
