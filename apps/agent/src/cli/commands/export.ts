import { basename } from "node:path";
import { BuildFailure } from "@clplay/engine/build/built";
import type { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import { createEngine } from "@clplay/engine/engine";
import { exportProgram } from "@clplay/engine/export/export";
import { badInput, placeOf } from "@clplay/protocol";
import type { LaunchFlags } from "../flags.ts";
import { readInput } from "../input.ts";
import { launchOptionsOf } from "../launch-flags.ts";
import { outputsBeside } from "../launch-outputs.ts";
import { withUserNames } from "../print-diagnostics.ts";
import { selectDevices } from "../select-devices.ts";
import { complain, EXIT, print, printJson } from "../terminal.ts";

export async function exportCommand(
  catalog: DeviceCatalog,
  argument: string,
  flags: LaunchFlags & { output?: string; watch?: boolean },
): Promise<number> {
  const { output, json } = flags;
  const engine = createEngine(catalog);
  const input = await readInput(argument, flags);
  const { project, label, userName } = input;
  const outputs = outputsBeside(argument, input, flags);
  const [target, ...others] = await selectDevices(catalog, flags.device, project.document.device);
  if (others.length > 0) throw badInput("export needs one device.");
  const options = { ...launchOptionsOf(flags), watch: flags.watch, name: output && basename(output) };
  const exported = await exportProgram(engine, { project, target }, options).catch((error) => {
    if (error instanceof BuildFailure) return error;
    throw error;
  });
  if (exported instanceof BuildFailure) {
    const diagnostics = withUserNames(exported.result.diagnostics, userName);
    const message = `${label} does not build on ${target.device.name}`;
    // Standard output may be going to a C file, so the errors stay off it.
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    if (json) printJson({ error: { message: `${message}.` }, diagnostics });
    else
      complain([`${message}:`, ...errors.map((error) => `  ${placeOf(error) || label}: ${error.message}`)].join("\n"));
    return EXIT.failed;
  }
  const { name, text } = exported;
  const diagnostics = exported.diagnostics && withUserNames(exported.diagnostics, userName);
  for (const told of json ? [] : (diagnostics ?? []))
    complain(`${placeOf(told) || label}: ${told.severity}: ${told.message}`);
  if (output !== undefined) await outputs.write({ path: output, content: text });
  if (json) printJson(output === undefined ? { name, text, diagnostics } : { name, file: output, diagnostics });
  else if (output === undefined) process.stdout.write(text);
  else print(`Wrote ${output}. Its first lines say how to compile it.`);
  return EXIT.done;
}
