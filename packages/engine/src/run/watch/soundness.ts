// A race seldom shows in the output of a small run on a CPU, and leaving out a barrier or an atomic makes a kernel faster.
import type { Failure } from "@clplay/experiment/tuning";
import type { Diagnostic } from "@clplay/protocol";
import type { Engine } from "../../engine.ts";
import { faultInside } from "../apart.ts";
import type { Launchable } from "../launchable.ts";
import type { WatchOptions } from "./watch.ts";

interface Soundness {
  failure?: Failure;
  diagnostics: Diagnostic[];
}

interface Standard {
  /** The program that the other is to replace. */
  built: Launchable;
  name: string;
}

/** Watches the bounds and races of a program that may be called faster. A race is excused if the standard has one too. */
export async function soundnessOf(
  engine: Engine,
  built: Launchable,
  standard: Standard,
  { signal, timeoutSeconds }: WatchOptions,
  whose: string,
): Promise<Soundness> {
  const look = (at: Launchable, races: boolean) => faultInside(engine, at, { signal, timeoutSeconds, races });
  const seen = await look(built, true);
  const { fault, isRace } = "sighting" in seen.outcome ? seen : await look(built, false);
  const notes = [...new Set(seen.reasons)].map(
    (reason): Diagnostic => ({ severity: "note", message: `${whose} bounds and races. ${reason}` }),
  );
  if (!fault) return { diagnostics: notes };
  if (!isRace || !(await look(standard.built, true)).isRace)
    return { failure: { outcome: "wrong", message: fault }, diagnostics: [] };
  const hint = `It was let pass, since ${standard.name} has a race too. Its output may differ from run to run.`;
  return { diagnostics: [{ severity: "warning", message: fault, hint }] };
}
