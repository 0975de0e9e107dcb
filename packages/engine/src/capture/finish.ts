import { availableParallelism } from "node:os";
import { badInput, type ClDocument, messageOf } from "@clplay/protocol";
import pLimit from "p-limit";
import type { Engine } from "../engine.ts";
import { documentOfFailure, documentOfShot, whyUnread, writeDocument } from "./documents.ts";
import { bytesOfProgram } from "./programs.ts";
import { formsOf, type Rebuilt, rebuild } from "./rebuild.ts";
import type { Miss, Recorder } from "./recorder.ts";
import type { Shot } from "./shot.ts";
import type { Tally } from "./tallies.ts";

export interface Captured {
  /** Its name in the folder. */
  file: string;
  /** Missing for a failed build. */
  kernel?: string;
  launch?: number;
  notes: string[];
}

export interface CaptureResult {
  /** The slowest first. */
  kernels: (Tally & { name: string; label: string })[];
  captures: Captured[];
  notCaptured: Miss[];
  problems: string[];
  /** Whether any process of the application made a program. */
  sawOpenCl: boolean;
}

/** Turns what was recorded into documents. With `signal` aborted they are still written, without what a build tells. */
export async function finish(engine: Engine, recorder: Recorder, signal: AbortSignal): Promise<CaptureResult> {
  const { shots, store, tallies, programs, problems } = recorder;
  const captures: Captured[] = [];
  const used = new Set<string>();
  const inTurn = pLimit(Math.min(4, availableParallelism()));

  function write(stem: string, number: number, document: ClDocument, kernel?: string): void {
    const file = writeDocument(store.folder, stem, number, document);
    captures.push({ file, kernel, launch: document.capture?.launch, notes: document.capture?.notes ?? [] });
    for (const entry of Object.values(document.files))
      if (typeof entry === "object" && entry.path) used.add(entry.path);
  }

  const rebuilt = new Map<string, Promise<Rebuilt>>();
  function programOf({ program, kernel, device, deviceHandle }: Shot): Promise<Rebuilt> {
    const key = JSON.stringify([program.key, device]);
    const kernels = shots.flatMap((shot) => (shot.program.key === program.key ? shot.kernel.name : []));
    const name = new Set(kernels).size === 1 ? kernel.name : "program";
    const order = { device, kernels, folder: store.folder, signal };
    const known = rebuilt.get(key) ?? inTurn(() => rebuild(engine, formsOf(program, name, store, deviceHandle), order));
    rebuilt.set(key, known);
    return known;
  }

  // The driver starts and builds while the data is compared.
  for (const shot of shots) programOf(shot).catch(() => {});
  await new Promise(setImmediate);
  for (const shot of shots) {
    try {
      shot.settle(store);
      if (!shot.before) throw badInput(whyUnread(shot));
      const { launches, deviceMs } = tallies.read(shot.kernel.tally);
      const document = documentOfShot(shot, await programOf(shot), store, { launches, deviceMs });
      write(shot.kernel.label, shot.number, document, shot.kernel.label);
    } catch (error) {
      recorder.miss(shot.kernel, shot.number, error);
    }
  }
  await Promise.allSettled(rebuilt.values());
  for (const [at, program] of programs.failed.entries()) {
    try {
      recorder.makeRoom(bytesOfProgram(program));
      write("failed-build", at + 1, documentOfFailure(program, store));
    } catch (error) {
      problems.add(`A failed build was not captured: ${messageOf(error)}.`);
    }
  }
  store.removeAllBut(used);
  return {
    kernels: [...recorder.kernels.values()]
      .map(({ name, label, tally }) => ({ name, label, ...tallies.read(tally) }))
      .sort((a, b) => b.deviceMs - a.deviceMs),
    captures,
    notCaptured: [...recorder.misses.values()],
    problems: [...problems],
    sawOpenCl: recorder.hasHeard,
  };
}
