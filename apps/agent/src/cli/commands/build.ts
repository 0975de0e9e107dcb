import { availableParallelism } from "node:os";
import type { Build } from "@clplay/engine/build/built";
import { resultOfError } from "@clplay/engine/build/results";
import type { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import { createEngine, type Engine } from "@clplay/engine/engine";
import { FileWatcher } from "@clplay/engine/project/watch";
import { withResolvers } from "@clplay/engine/promises";
import { absolutePath } from "@clplay/jobs/disk";
import { type BuildResult, badInput, messageOf } from "@clplay/protocol";
import { describeStatus } from "@clplay/protocol/status";
import pLimit from "p-limit";
import { type BuildTask, buildTasks } from "../build-tasks.ts";
import type { ProgramFlags } from "../flags.ts";
import { namedPathsOf, sourcePathsOf } from "../input-paths.ts";
import { Outputs } from "../outputs.ts";
import { printDiagnostics, withUserNames } from "../print-diagnostics.ts";
import { BinarySaver } from "../save-binaries.ts";
import { complain, EXIT, print, printJson, showProgress, styled } from "../terminal.ts";

interface BuildFlags extends ProgramFlags {
  output?: string;
  log?: boolean;
  watch?: boolean;
}

function printResult(result: BuildResult & { binary?: string }, deviceName: string, flags: BuildFlags) {
  const { file, ok, status, kernels, log, binary } = result;
  if (flags.log && log.trim()) print(log.trimEnd());
  printDiagnostics(result.diagnostics, file);
  const names = kernels.length > 0 ? kernels.map(({ name }) => name).join(", ") : "no kernels";
  if (ok) print(styled("green", "SUCCESS"), ` ${file} on ${deviceName} in ${Math.round(result.buildMs)} ms: ${names}`);
  else
    print(styled("red", "FAILED"), ` ${file} on ${deviceName}${status === null ? "" : `: ${describeStatus(status)}`}`);
  if (binary) print(`  saved ${binary}`);
}

/** Every path that the builds read or look for. */
const pathsOf = (args: string[], tasks: BuildTask[]) =>
  new Set([...args.map((path) => absolutePath(path)), ...sourcePathsOf(tasks.map(({ input }) => input))]);

async function buildAll(engine: Engine, args: string[], tasks: BuildTask[], flags: BuildFlags): Promise<number> {
  const dataPaths = () => tasks.flatMap(({ input }) => namedPathsOf(input.project.document));
  const outputs = new Outputs(() => [...pathsOf(args, tasks), ...dataPaths(), ...args]);
  const saver = flags.output === undefined ? undefined : new BinarySaver(flags.output, tasks.length, outputs);
  const binaries = saver && (await import("@clplay/engine/run/binary"));
  // A binary's record needs clang's tree, which can be made while the driver builds.
  const parsing = saver && (await import("@clplay/engine/run/watch/parse"));
  const limit = pLimit(availableParallelism());
  let finished = 0;
  const progress = () => showProgress(`Built ${finished} of ${tasks.length}`);
  const pending = tasks.map(({ input, target }) =>
    limit(async () => {
      const { result, program }: Pick<Build, "result" | "program"> = input.unreadable
        ? { result: resultOfError(input.label, target.device, input.unreadable) }
        : await engine.builds.build(input.project, target, {
            timeoutSeconds: flags.timeout,
            onPrepared: (program) => parsing?.startParsing(engine, program, target),
          });
      const { buffers = {}, launches = [] } = input.project.document;
      const binary =
        binaries && result.ok && program
          ? await binaries
              .binaryOf(engine, { buildId: program.job.key, setup: { buffers, launches } })
              .catch((error) => new Error(messageOf(error)))
          : undefined;
      finished++;
      progress();
      return { input, target, result, binary };
    }),
  );
  const results = [];
  progress();
  for await (const { input, target, result, binary } of pending) {
    const diagnostics = withUserNames(result.diagnostics, input.userName);
    const file = "documentFile" in input.project ? input.label : input.userName(result.file);
    const shown =
      binary instanceof Error
        ? {
            ...result,
            file,
            ok: false,
            diagnostics: [...diagnostics, { severity: "error", message: binary.message } as const],
          }
        : { ...result, file, diagnostics, binary: binary && (await saver?.save(binary)) };
    results.push(shown);
    showProgress("");
    if (!flags.json) printResult(shown, target.device.name, flags);
    if (finished < tasks.length) progress();
  }
  if (flags.json) printJson({ results });
  return results.every(({ ok }) => ok) ? EXIT.done : EXIT.failed;
}

/** Watching starts before each build, so that a save during the build is not missed. */
async function watch(catalog: DeviceCatalog, engine: Engine, args: string[], flags: BuildFlags): Promise<never> {
  if (args.includes("-")) throw badInput("--watch needs files, not standard input.");
  let changed = withResolvers<string>();
  const watcher = new FileWatcher((path) => changed.resolve(path));
  watcher.watch(pathsOf(args, []));
  for (let isFirst = true; ; isFirst = false) {
    try {
      const tasks = await buildTasks(catalog, args, flags);
      watcher.watch(pathsOf(args, tasks));
      await buildAll(engine, args, tasks, flags);
    } catch (error) {
      if (isFirst) throw error;
      complain(messageOf(error));
    }
    complain("watching for changes. Ctrl+C stops.");
    await changed.promise;
    changed = withResolvers();
  }
}

export async function build(catalog: DeviceCatalog, args: string[], flags: BuildFlags): Promise<number> {
  const engine = createEngine(catalog);
  return flags.watch
    ? watch(catalog, engine, args, flags)
    : buildAll(engine, args, await buildTasks(catalog, args, flags), flags);
}
