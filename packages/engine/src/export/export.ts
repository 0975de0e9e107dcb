import type { ExportedCode } from "@clplay/export/program";
import type { JobResult } from "@clplay/jobs/table";
import { badInput, firstError, type HostLanguage, hasOwnProgram, limits, type ResultOf } from "@clplay/protocol";
import { baseName, safeName, stemOf } from "@clplay/protocol/paths";
import { formatOptions, isForPlatform, optionsOf } from "@clplay/source/options";
import { builtOrThrow } from "../build/built.ts";
import type { BuildOptions } from "../build/service.ts";
import type { Target } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";
import type { Project } from "../project/includes.ts";
import { buildToLaunch, type LaunchOptions, planJobOf, type RunOrder } from "../run/launchable.ts";
import { fittedOnce, lastFit } from "../run/watch/fit.ts";
import { exportedCode } from "./code.ts";

export interface ExportOptions extends LaunchOptions {
  to?: HostLanguage;
  /** Where to leave large data, for the caller to put beside the program. With none, it goes into the program. */
  folder?: string;
  /** The program's name; the default is made from the main file's. */
  name?: string;
  /** With `false`, no kernel runs, so proposals are not fitted. */
  watch?: boolean;
}

const ENDINGS = { c: "c", python: "py" };

/** A macro can name a header on disk in a way that only the compiler follows, so the packed files are built alone. */
async function checkHeaders(
  { builds }: Engine,
  { document, isTrusted }: Project,
  { program, options }: ExportedCode,
  target: Target,
  buildOptions: BuildOptions,
): Promise<void> {
  if ("binary" in program) return;
  const includeFolders = options
    .filter(({ platform }) => platform === undefined || isForPlatform(platform, target.device))
    .flatMap((part) => part.includeFolders);
  const packed = {
    version: document.version,
    main: program.main,
    prelude: program.prelude,
    files: Object.fromEntries(program.files),
    options: formatOptions({ ...optionsOf(document, target.device), includeFolders }),
  };
  const { result } = await builds.build({ document: packed, isTrusted }, target, buildOptions);
  if (!result.ok)
    throw badInput(
      `A header that a macro names cannot be exported: ${firstError(result.diagnostics)}. List it among the document's files.`,
    );
}

/** Writes a host program that does the project's run. What is left open is fitted as for a run, by watching. */
export async function exportProgram(
  engine: Engine,
  order: RunOrder,
  options: ExportOptions,
): Promise<ResultOf<"export"> & JobResult<"export">> {
  const { signal, timeoutSeconds, to = "c", folder } = options;
  for (const [name, { expect }] of Object.entries(order.project.document.buffers ?? {}))
    if (hasOwnProgram(expect))
      throw badInput(
        `${name} is checked against a reference with a source or defines of its own, which cannot be exported. Save it with clplay run --save ${name}=FILE, and expect that file.`,
      );
  // Fitting runs kernels, so the program is built where they run.
  const built = builtOrThrow(await buildToLaunch(engine, order, { ...options, role: "run" }));
  const { project, program, target } = built;
  const code = exportedCode(project, program, built.kernels);
  if (program.job.links.some(({ staged }) => !staged))
    await checkHeaders(engine, project, code, target, { signal, timeoutSeconds });

  const name = options.name ?? `${safeName(stemOf(program.file))}.${ENDINGS[to]}`;
  const { built: fitted, diagnostics } =
    (options.watch !== false && lastFit(built)) || (await fittedOnce(engine, built, options));
  const job = { ...planJobOf(fitted), name, title: baseName(program.file), code, to, folder };
  const written = await target.pool.run("export", job, {
    doing: `exporting ${program.file}`,
    role: "run",
    program: program.job.key,
    timeoutSeconds: timeoutSeconds ?? limits.buildSeconds,
    signal,
  });
  return { name, ...written, ...(diagnostics.length > 0 && { diagnostics }) };
}
