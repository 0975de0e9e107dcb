import { createWriteStream, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import type { DeviceCatalog, Target } from "@clplay/engine/drivers/catalog";
import { createEngine, type Engine } from "@clplay/engine/engine";
import type { Project } from "@clplay/engine/project/includes";
import { binaryFiles } from "@clplay/engine/project/load";
import type { RunStore } from "@clplay/engine/run/store";
import { describeMismatch } from "@clplay/experiment/data";
import { absolutePath, fileError } from "@clplay/jobs/disk";
import { badInput, type RunResult, type Tolerance } from "@clplay/protocol";
import { baseName } from "@clplay/protocol/paths";
import { binariesFor } from "../binaries.ts";
import type { LaunchFlags } from "../flags.ts";
import { readInput } from "../input.ts";
import { splitAssignment } from "../launch-overrides.ts";
import { launchable } from "../launchable.ts";
import { printDiagnostics, withUserNames } from "../print-diagnostics.ts";
import { printRun } from "../print-run.ts";
import { selectDevices } from "../select-devices.ts";
import { EXIT, print, printable, printJson, showProgress, styled } from "../terminal.ts";

interface RunFlags extends LaunchFlags, Tolerance {
  binary?: string;
  check?: boolean;
  repeats?: number;
  save?: string[];
}

const SOURCE_CHECKED = {
  severity: "note",
  message: "Check ran the source, not the binary: Oclgrind needs code of its own, built without optimisation.",
} as const;

function withBinary(project: Project, argument: string, { device }: Target): Project {
  const [path, ...others] = binariesFor(argument, device);
  if (others.length > 0)
    throw badInput(
      `Several binaries fit ${device.name}. Name one:${[path, ...others].map((name) => `\n  ${name}`).join("")}`,
    );
  const { document } = project;
  return {
    ...project,
    document: {
      ...document,
      main: baseName(absolutePath(path)),
      files: { ...document.files, ...binaryFiles(absolutePath(path)) },
    },
  };
}

async function saveBuffer(store: RunStore, runId: string, buffer: string, path: string) {
  const { formatByName, writeDataFile } = await import("@clplay/experiment/data-files");
  const pieces = writeDataFile(formatByName(path), store.buffer(runId, buffer), (first, count) =>
    store.read({ runId, buffer, first, count }),
  );
  try {
    mkdirSync(dirname(path), { recursive: true });
    await pipeline(pieces, createWriteStream(path));
  } catch (error) {
    throw fileError(error, "write", path);
  }
}

async function runOn(engine: Engine, project: Project, target: Target, flags: RunFlags): Promise<RunResult> {
  const { check, repeats, timeout } = flags;
  const binary = check ? undefined : flags.binary;
  const source = binary === undefined ? undefined : project;
  const ready = await launchable(
    engine,
    binary === undefined ? project : withBinary(project, binary, target),
    target,
    flags,
    source,
  );
  let progress = "Building";
  const startedAt = performance.now();
  const ticker = setInterval(
    () => showProgress(`${progress} on ${target.device.name}: ${Math.round((performance.now() - startedAt) / 1000)} s`),
    1000,
  );
  const result = await engine.runs.run(ready, target, {
    source,
    check,
    repeats,
    timeoutSeconds: timeout,
    on: {
      progress: ({ phase, done, total }) => {
        progress = total > 1 ? `${phase} step ${done + 1} of ${total}` : phase;
      },
      output: ({ text }) => {
        showProgress("");
        if (!flags.json) process.stdout.write(printable(text));
      },
    },
  });
  clearInterval(ticker);
  showProgress("");
  return binary === flags.binary ? result : { ...result, diagnostics: [...result.diagnostics, SOURCE_CHECKED] };
}

/** Each later device is held against the first one that finished. */
async function withAgreement(
  store: RunStore,
  result: RunResult,
  first: RunResult | undefined,
  { abs, rel, ulp }: Tolerance,
) {
  if (!result.runId || !first?.runId) return result;
  const tolerance = (abs ?? rel ?? ulp) === undefined ? undefined : { abs, rel, ulp };
  const agreement = await store.compare({ runId: result.runId, against: first.runId, tolerance });
  // A buffer with an expect of its own has been judged already, by the tolerance that its author chose.
  const differing = Object.entries(result.buffers).flatMap(([name, { layout, check }]) => {
    const comparison = agreement.buffers[name];
    return comparison && !comparison.ok && !check ? [describeMismatch(name, layout, comparison)] : [];
  });
  const hasExpect = Object.values(result.buffers).some(({ check }) => check);
  const severity = hasExpect ? ("warning" as const) : ("error" as const);
  const diagnostics = [...result.diagnostics, ...differing.map((message) => ({ severity, message }))];
  return { ...result, agreement, diagnostics, ok: result.ok && (hasExpect || differing.length === 0) };
}

export async function run(catalog: DeviceCatalog, argument: string, flags: RunFlags): Promise<number> {
  const engine = createEngine(catalog);
  const { store } = engine.runs;
  const saves = flags.save?.map((text) => splitAssignment(text, "--save")) ?? [];
  const { project, label, userName } = await readInput(argument, flags);
  const targets = flags.check
    ? [await engine.runs.simulator()]
    : await selectDevices(catalog, flags.device, project.document.device);
  if (saves.length > 0 && targets.length > 1) throw badInput("--save needs one device.");
  const results: RunResult[] = [];
  for (const target of targets) {
    const outcome = await withAgreement(
      store,
      await runOn(engine, project, target, flags),
      results.find(({ runId }) => runId),
      flags,
    );
    const result = { ...outcome, diagnostics: withUserNames(outcome.diagnostics, userName) };
    results.push(result);
    for (const [name, path] of saves) if (result.runId) await saveBuffer(store, result.runId, name, path);
    if (flags.json) continue;
    if (result.output && !result.output.endsWith("\n")) print("");
    printRun(result);
    printDiagnostics(result.diagnostics, label);
    print(result.ok ? styled("green", "OK") : styled("red", "FAILED"), ` ${label} on ${target.device.name}`);
  }
  if (flags.json) printJson({ results });
  return results.every(({ ok }) => ok) ? EXIT.done : EXIT.failed;
}
