import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { basename, dirname, join } from "node:path";
import { BuildFailure } from "@clplay/engine/build/built";
import type { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import { createEngine } from "@clplay/engine/engine";
import { exportProgram } from "@clplay/engine/export/export";
import { readBytes, statOf } from "@clplay/jobs/disk";
import { scratchFolder } from "@clplay/jobs/scratch";
import type { JobResult } from "@clplay/jobs/table";
import { badInput, type HostLanguage, limits, placeOf } from "@clplay/protocol";
import { extensionOf } from "@clplay/protocol/paths";
import type { LaunchFlags } from "../flags.ts";
import { readInput } from "../input.ts";
import { launchOptionsOf } from "../launch-flags.ts";
import { outputsBeside } from "../launch-outputs.ts";
import { isStream, type Writing } from "../outputs.ts";
import { withUserNames } from "../print-diagnostics.ts";
import { selectDevices } from "../select-devices.ts";
import { complain, EXIT, print, printJson } from "../terminal.ts";

/** A program lists the checksums of its data, which show that a file in the way is the last export's, and unedited. */
function dataBeside(output: string, { text, files }: JobResult<"export">): Writing[] {
  const programs = () => text + (statOf(output) ? readBytes(output, limits.binaryBytes) : "");
  const isOwn = (old: Buffer) => programs().includes(createHash("sha256").update(old).digest("hex"));
  return files.map(({ name, path }) => ({ path: join(dirname(output), name), content: createReadStream(path), isOwn }));
}

export async function exportCommand(
  catalog: DeviceCatalog,
  argument: string,
  flags: LaunchFlags & { output?: string; watch?: boolean; to?: HostLanguage },
): Promise<number> {
  const { output, json, watch, to = extensionOf(output ?? "") === "py" ? "python" : "c" } = flags;
  const engine = createEngine(catalog);
  const input = await readInput(argument, flags);
  const { project, label, userName } = input;
  const outputs = outputsBeside(argument, input, flags);
  const [target, ...others] = await selectDevices(catalog, flags.device, project.document.device);
  if (others.length > 0) throw badInput("export needs one device.");
  const folder = output === undefined || isStream(output) ? undefined : scratchFolder("export");
  const options = { ...launchOptionsOf(flags), watch, to, folder, name: output && basename(output) };
  const exported = await exportProgram(engine, { project, target }, options).catch((error) => {
    if (error instanceof BuildFailure) return error;
    throw error;
  });
  if (exported instanceof BuildFailure) {
    const diagnostics = withUserNames(exported.result.diagnostics, userName);
    const message = `${label} does not build on ${target.device.name}`;
    // Standard output may be going to the program's file, so the errors stay off it.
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
  if (output === undefined) {
    if (json) printJson({ name, text, diagnostics });
    else process.stdout.write(text);
    return EXIT.done;
  }
  const data = dataBeside(output, exported);
  await outputs.write(...data, { path: output, content: text });
  const dataFiles = data.map(({ path }) => path);
  if (json) printJson({ name, file: output, dataFiles, diagnostics });
  else print(`Wrote ${[output, ...dataFiles].join(", ")}. The program's first lines say how to start it.`);
  return EXIT.done;
}
