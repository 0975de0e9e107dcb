import type { DeviceCatalog, Target } from "@clplay/engine/drivers/catalog";
import { listFolder } from "@clplay/engine/project/load";
import { absolutePath, statOf, withSlashes } from "@clplay/jobs/disk";
import { badInput, type ClplayError, documentOf, isErrorOf } from "@clplay/protocol";
import { resolve } from "@clplay/protocol/paths";
import { hasKernel, isCSharpFile, isKernelFile } from "@clplay/source/text";
import { binariesAt, binariesFor } from "./binaries.ts";
import type { ProgramFlags } from "./flags.ts";
import { type Input, isLinkArgument, readInput, withOverrides } from "./input.ts";
import { selectDevices } from "./select-devices.ts";

export interface BuildTask {
  input: Input;
  target: Target;
}

const unreadableInput = (path: string, unreadable: ClplayError): Input => ({
  project: { document: documentOf(path, "") },
  label: path,
  userName: (file) => file,
  unreadable,
});

async function sourceInput(path: string, flags: ProgramFlags): Promise<Input> {
  try {
    return await readInput(path, flags);
  } catch (error) {
    if (!isErrorOf(error, "invalidParams", "limit")) throw error;
    return unreadableInput(path, error);
  }
}

async function cSharpInputs(folder: string, flags: ProgramFlags): Promise<Input[]> {
  const inputs: Input[] = [];
  const { project, userName } = await readInput(folder, flags, (error, name) => {
    if (isCSharpFile(name)) inputs.push(unreadableInput(resolve(withSlashes(folder), name), error));
  });
  const { kernelFilesOf } = await import("@clplay/engine/build/prepare-csharp");
  for (const main of await kernelFilesOf(project.document)) {
    inputs.push({ project: { ...project, document: { ...project.document, main } }, label: userName(main), userName });
  }
  if (inputs.length === 0) throw badInput(`No class in ${folder} has a \`public void Run(...)\` method.`);
  return inputs.sort((a, b) => (a.label < b.label ? -1 : 1));
}

async function inputsOfFolder(folder: string, flags: ProgramFlags): Promise<Input[]> {
  const names = listFolder(absolutePath(folder), (name) => isKernelFile(name) || isCSharpFile(name));
  const sources = await Promise.all(
    names.filter(isKernelFile).map((name) => sourceInput(resolve(withSlashes(folder), name), flags)),
  );
  // A .cl file with no kernel is a header, which need not build by itself.
  const kernels = sources.filter(
    ({ project: { document }, unreadable }) =>
      unreadable || hasKernel(document.main, String(document.files[document.main])),
  );
  if (kernels.length > 0) return kernels;
  return names.some(isCSharpFile) ? cSharpInputs(folder, flags) : sources;
}

/** No inputs means that the argument is a folder or a prefix of binaries, where the choice depends on the device. */
async function inputsOf(argument: string, flags: ProgramFlags): Promise<Input[]> {
  const stats = statOf(argument);
  if (stats?.isDirectory()) {
    const inputs = await inputsOfFolder(argument, flags);
    if (inputs.length + binariesAt(argument).paths.length === 0)
      throw badInput(`${argument} has no sources and no binaries.`);
    return inputs;
  }
  const isPrefix = !stats && argument !== "-" && !isLinkArgument(argument) && binariesAt(argument).paths.length > 0;
  return isPrefix ? [] : [await readInput(argument, flags)];
}

/** Each input on each device, in the order asked. All inputs are read before any is built. */
export async function buildTasks(catalog: DeviceCatalog, args: string[], flags: ProgramFlags): Promise<BuildTask[]> {
  // A faulty flag is wrong usage, and must not pass for a fault of each file in a folder.
  withOverrides(documentOf("", ""), flags);
  const groups = await Promise.all(
    args.map(async (argument) => ({ argument, inputs: await inputsOf(argument, flags) })),
  );
  const chosen = new Map<string, Promise<Target[]>>();
  const targetsFor = (input?: Input) => {
    const hint = flags.device ? undefined : input?.project.document.device;
    const key = JSON.stringify(hint ?? {});
    const targets = chosen.get(key) ?? selectDevices(catalog, flags.device, hint);
    chosen.set(key, targets);
    return targets;
  };
  const tasks: BuildTask[] = [];
  for (const { argument, inputs } of groups) {
    for (const input of inputs) tasks.push(...(await targetsFor(input)).map((target) => ({ input, target })));
    for (const target of inputs.length === 0 ? await targetsFor() : []) {
      for (const path of binariesFor(argument, target.device))
        tasks.push({ input: await readInput(path, flags), target });
    }
  }
  return tasks;
}
