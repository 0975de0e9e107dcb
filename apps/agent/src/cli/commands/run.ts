import type { DeviceCatalog, Target } from "@clplay/engine/drivers/catalog";
import { createEngine } from "@clplay/engine/engine";
import type { Project } from "@clplay/engine/project/includes";
import { binaryFiles } from "@clplay/engine/project/load";
import { runOnDevices } from "@clplay/engine/run/on-devices";
import { withJudgement } from "@clplay/experiment/verdict";
import { absolutePath } from "@clplay/jobs/disk";
import { badInput, type RunResult, type Tolerance } from "@clplay/protocol";
import { baseName } from "@clplay/protocol/paths";
import { binariesAt, binariesFor } from "../binaries.ts";
import { type RunningFlags, toleranceOf } from "../flags.ts";
import { readInput } from "../input.ts";
import { launchOptionsOf } from "../launch-flags.ts";
import { outputsForBuffers } from "../launch-outputs.ts";
import { printDiagnostics, withUserNames } from "../print-diagnostics.ts";
import { printRun, printVerdict } from "../print-run.ts";
import { progressOnTerminal } from "../run-progress.ts";
import { saveBuffers, saveFrom } from "../save-buffers.ts";
import { selectDevices } from "../select-devices.ts";
import { EXIT, print, printJson, showProgress } from "../terminal.ts";

interface RunFlags extends RunningFlags, Tolerance {
  binary?: string;
  check?: boolean;
  watch: boolean;
}

const SOURCE_CHECKED = {
  severity: "note",
  message: "Check ran the source, not the binary, which cannot be looked into.",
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

export async function run(catalog: DeviceCatalog, argument: string, flags: RunFlags): Promise<number> {
  const { check, watch, repeats, binary } = flags;
  const engine = createEngine(catalog);
  const saves = flags.save?.map(saveFrom) ?? [];
  const input = await readInput(argument, flags);
  const { project, label, userName } = input;
  const targets = await selectDevices(catalog, flags.device, project.document.device);
  if (saves.length > 0 && targets.length > 1) throw badInput("--save needs one device.");
  const orders = targets.map((target) =>
    binary === undefined || check
      ? { project, target }
      : { project: withBinary(project, binary, target), target, source: project },
  );
  const binaries = binary === undefined ? [] : [binary, ...binariesAt(binary).paths];
  const outputs = outputsForBuffers(argument, input, binaries).check(...saves.map(({ path }) => ({ path })));

  const { listenersFor, stop } = progressOnTerminal(flags);
  const tolerance = toleranceOf(flags);
  const options = { ...launchOptionsOf(flags), check, watch, repeats, tolerance, listenersFor };
  const results: RunResult[] = [];
  for await (const outcome of runOnDevices(engine, orders, options)) {
    const noted = withJudgement(outcome, { diagnostics: check && binary !== undefined ? [SOURCE_CHECKED] : [] });
    const result = { ...noted, diagnostics: withUserNames(noted.diagnostics, userName) };
    const { device } = targets[results.push(result) - 1] as Target;
    showProgress("");
    if (result.runId && saves.length > 0) await saveBuffers(outputs, engine.store, result.runId, saves);
    if (flags.json) continue;
    if (result.output && !result.output.endsWith("\n")) print("");
    printRun(result);
    printDiagnostics(result.diagnostics, label);
    printVerdict(result, `${label} on ${device.name}`);
  }
  stop();
  if (flags.json) printJson({ results });
  return results.every(({ ok }) => ok) ? EXIT.done : EXIT.failed;
}
