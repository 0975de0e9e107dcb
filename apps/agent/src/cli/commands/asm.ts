import { BuildFailure } from "@clplay/engine/build/built";
import { prepareProgram } from "@clplay/engine/build/prepare";
import { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import { createEngine, type Engine } from "@clplay/engine/engine";
import {
  binaryForTarget,
  buildForTarget,
  listTargets,
  machineCodeOf,
  type Subject,
} from "@clplay/engine/machine-code/index";
import {
  badInput,
  COMPILE_ONLY,
  compileOnlyName,
  type Diagnostic,
  type MachineCode,
  textFilesOf,
} from "@clplay/protocol";
import { targetNamed } from "@clplay/source/targets";
import type { LaunchFlags } from "../flags.ts";
import { type Input, readInput } from "../input.ts";
import { launchOptionsOf } from "../launch-flags.ts";
import { outputsBeside } from "../launch-outputs.ts";
import { printCode } from "../print-code.ts";
import { printDiagnostics, withUserNames } from "../print-diagnostics.ts";
import { BinarySaver } from "../save-binaries.ts";
import { selectDevices } from "../select-devices.ts";
import { EXIT, print, printJson, printTable } from "../terminal.ts";

interface AsmFlags extends LaunchFlags {
  target?: string[];
  targets?: boolean;
  language?: string;
  directives?: boolean;
  against?: string;
  output?: string;
}

function printTargets({ json }: AsmFlags): number {
  const targets = listTargets().map(({ device: _, ...target }) => target);
  if (json) printJson({ targets });
  else
    printTable([
      ["TARGET", "FOR", "STATE"],
      ...targets.map(({ name, description, fix }) => [name, description, fix ?? "ready"]),
    ]);
  return EXIT.done;
}

const isBinary = ({ project: { document } }: Input) => typeof document.files[document.main] !== "string";

async function deviceIds({ catalog }: Engine, input: Input, { device, target = [] }: AsmFlags): Promise<string[]> {
  if (isBinary(input) && target.length > 0)
    throw badInput(`${input.label} is a binary, and --target compiles sources.`);
  if (isBinary(input)) return [""];
  const targets = target.map((name) => COMPILE_ONLY + targetNamed(name).name);
  const devices =
    device || targets.length === 0 ? await selectDevices(catalog, device, input.project.document.device) : [];
  return [...new Set([...devices.map((found) => found.device.id), ...targets])];
}

/** Flags give the launch that `run` would make. With no device to plan on, only the local size counts. */
async function subjectOf(engine: Engine, input: Input, device: string, flags: AsmFlags): Promise<Subject> {
  const { project } = input;
  const options = launchOptionsOf(flags);
  const { kernel, global, local, args } = options.overrides ?? {};
  const { launches = [] } = project.document;
  if (isBinary(input) || compileOnlyName(device) !== undefined)
    return { project, device, launches: local ? [{ kernel, local }] : launches };
  if (!(global ?? local) && !args?.size) return { project, device, launches };
  const { plan } = await import("@clplay/engine/run/plan");
  try {
    const setup = await plan(engine, { project, target: await engine.catalog.target(device) }, options);
    return { project, device, launches: setup.launches };
  } catch (error) {
    if (error instanceof BuildFailure) return { project, device };
    throw error;
  }
}

async function sourceLinesOf(engine: Engine, input: Input, device: string) {
  const { project, userName } = input;
  const headers = !isBinary(input)
    ? (await prepareProgram(project, await engine.catalog.device(device))).sources.files
    : {};
  const texts = Object.entries({ ...headers, ...textFilesOf(project.document) });
  const lines = new Map(texts.map(([file, text]) => [userName(file), text.split(/\r\n?|\n/)]));
  return (file: string, line: number) => lines.get(file)?.[line - 1]?.trim() ?? "";
}

export async function asm(argument: string | undefined, flags: AsmFlags): Promise<number> {
  if (flags.targets) return printTargets(flags);
  if (argument === undefined) throw badInput("asm needs a source or a binary, or --targets.");
  const { kernel, language, directives, output, timeout: timeoutSeconds } = flags;
  if (output !== undefined && !flags.target)
    throw badInput("-o saves a --target's binary. `clplay build -o` saves a device's.");
  const engine = createEngine(new DeviceCatalog());
  const input = await readInput(argument, flags);
  const other = flags.against === undefined ? undefined : await readInput(flags.against, flags);
  const saver =
    output === undefined
      ? undefined
      : new BinarySaver(output, flags.target?.length ?? 1, outputsBeside(argument, input, flags));
  const all = { results: [] as MachineCode[], diagnostics: [] as Diagnostic[], binaries: [] as string[] };
  let isOk = true;
  // A binary needs no device, but the source that it is held against does.
  const compiled = isBinary(input) && other && !saver ? other : input;
  for (const device of await deviceIds(engine, compiled, flags)) {
    const subject = await subjectOf(engine, input, device, flags);
    const against = other && (await subjectOf(engine, other, device, flags));
    const answer = await machineCodeOf(engine, subject, {
      kernel,
      spillsOf: kernel,
      language,
      directives,
      against,
      timeoutSeconds,
    });
    const diagnostics = withUserNames([...answer.diagnostics, ...answer.spills], input.userName);
    const results = answer.results.map((code) => ({
      ...code,
      lines: code.lines.map((line) => (line.file === undefined ? line : { ...line, file: input.userName(line.file) })),
    }));
    isOk &&= answer.ok && (!other || results.some(({ diff }) => diff));
    all.results.push(...results);
    all.diagnostics.push(...diagnostics);
    if (!flags.json) {
      const sourceLine = answer.ok && (await sourceLinesOf(engine, input, device));
      if (sourceLine) for (const code of results) printCode(code, sourceLine);
      printDiagnostics(diagnostics, input.label);
    }
    if (!saver || !answer.ok || compileOnlyName(device) === undefined) continue;
    const { program } = await buildForTarget(engine, subject, { timeoutSeconds });
    const saved = await saver.save(await binaryForTarget(engine, program?.job.key ?? ""));
    all.binaries.push(saved);
    if (!flags.json) print(`saved ${saved}`);
  }
  if (flags.json) printJson(all);
  return isOk ? EXIT.done : EXIT.failed;
}
