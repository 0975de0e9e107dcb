import type { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import { createEngine } from "@clplay/engine/engine";
import { profile } from "@clplay/engine/profile/profile";
import { badInput, type ProfileResult } from "@clplay/protocol";
import type { RunningFlags } from "../flags.ts";
import { readInput } from "../input.ts";
import { launchOptionsOf } from "../launch-flags.ts";
import { outputsForBuffers } from "../launch-outputs.ts";
import { printDiagnostics, withUserNames } from "../print-diagnostics.ts";
import { printProfile } from "../print-profile.ts";
import { printVerdict } from "../print-run.ts";
import { progressOnTerminal } from "../run-progress.ts";
import { saveBuffers, saveFrom } from "../save-buffers.ts";
import { selectDevices } from "../select-devices.ts";
import { EXIT, print, printJson, showProgress } from "../terminal.ts";

interface ProfileFlags extends RunningFlags {
  remeasure?: boolean;
}

const named = (result: ProfileResult, userName: (file: string) => string): ProfileResult => ({
  ...result,
  diagnostics: withUserNames(result.diagnostics, userName),
  launches: result.launches.map((launch) => ({
    ...launch,
    lines: withUserNames(launch.lines, userName),
    advice: withUserNames(launch.advice, userName),
  })),
});

export async function profileCommand(catalog: DeviceCatalog, argument: string, flags: ProfileFlags): Promise<number> {
  const engine = createEngine(catalog);
  const saves = flags.save?.map(saveFrom) ?? [];
  const input = await readInput(argument, flags);
  const { project, label, userName } = input;
  const chosen = await selectDevices(catalog, flags.device, project.document.device);
  const real = chosen.filter(({ device }) => device.type !== "simulator");
  if (saves.length > 0 && real.length > 1) throw badInput("--save needs one device.");
  const outputs = outputsForBuffers(argument, input, []).check(...saves.map(({ path }) => ({ path })));
  const { listenersFor, stop } = progressOnTerminal(flags);
  const options = { ...launchOptionsOf(flags), repeats: flags.repeats, remeasure: flags.remeasure };
  const results: ProfileResult[] = [];
  // `-d all` takes in the simulator, which is refused only where it is all that was asked for.
  for (const target of real.length > 0 ? real : chosen) {
    const { device } = target;
    const own = await profile(engine, { project, target }, { ...options, on: listenersFor(device) });
    const result = named(own, userName);
    results.push(result);
    showProgress("");
    if (result.runId && saves.length > 0) await saveBuffers(outputs, engine.store, result.runId, saves);
    if (flags.json) continue;
    if (result.output && !result.output.endsWith("\n")) print("");
    printProfile(own, device, project.document.files, userName);
    printDiagnostics(result.diagnostics, label);
    printVerdict(result, `${label} on ${device.name}`);
  }
  stop();
  if (flags.json) printJson({ results });
  return results.every(({ ok }) => ok) ? EXIT.done : EXIT.failed;
}
