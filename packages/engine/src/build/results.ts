import type { DriverBuild } from "@clplay/cl-core/driver";
import { type BuildResult, ClplayError, type Device, type Diagnostic } from "@clplay/protocol";
import { diagnose, kernelResources, type Sources } from "@clplay/source/diagnostics";
import { tokenize } from "@clplay/source/lexer";
import { describeOtherFile } from "@clplay/source/text";
import { doubtsOfBuild } from "./doubts.ts";
import { refusedBinaryHint } from "./prepare-binary.ts";
import type { PreparedProgram } from "./prepared-program.ts";

/** Stops a build before it reaches the driver, with places in the user's files. */
export class SourceErrors extends ClplayError {
  constructor(readonly diagnostics: Diagnostic[]) {
    super("invalidParams", diagnostics[0]?.message ?? "The source has errors.");
  }
}

/** PoCL renames built-ins with macros, which also turn a kernel called `step` into `_cl_step`. */
export function userNameOf(name: string, { files }: Sources): string {
  if (!name.startsWith("_cl_")) return name;
  for (const text of Object.values(files)) for (const token of tokenize(text)) if (token.text === name) return name;
  return name.slice("_cl_".length);
}

export function resultOfDriver(
  { file, device, job, sources, record }: PreparedProgram,
  build: DriverBuild,
  log: string,
): BuildResult {
  const resources = kernelResources(build.log);
  const recorded = (name: string) =>
    record?.kernels?.find((kernel) => userNameOf(kernel.name, sources) === userNameOf(name, sources));
  return {
    file,
    device: device.id,
    ok: build.status === 0,
    status: build.status,
    options: job.options,
    log,
    kernels: build.kernels.map((kernel) => ({
      ...kernel,
      name: userNameOf(kernel.name, sources),
      // The record knows what a typedef stands for.
      parameters: recorded(kernel.name)?.parameters ?? kernel.parameters,
      ...resources.get(kernel.name),
    })),
    diagnostics: diagnose({ ...build, options: job.options }, sources, device),
    buildMs: build.buildMs,
    cached: false,
  };
}

/** A build to which the driver gave no status. */
export function resultOfError(file: string, device: Device, error: ClplayError): BuildResult {
  const diagnostics: Diagnostic[] =
    error instanceof SourceErrors ? error.diagnostics : [{ severity: "error", message: error.message }];
  return {
    file,
    device: device.id,
    ok: false,
    status: null,
    options: "",
    log: "",
    kernels: [],
    diagnostics,
    buildMs: 0,
    cached: false,
  };
}

/** Oclgrind names a function that it lacks, and then crashes. */
export function lackedFunction(log: string): ClplayError | undefined {
  const name = /^OCLGRIND FATAL ERROR.*\nUndefined external function: (\S+)/m.exec(log)?.[1];
  if (name === undefined) return undefined;
  return new ClplayError(
    "failed",
    `Oclgrind has no function ${name}: it lacks that built-in, or the source does not define it.`,
  );
}

const NO_ACCESS = /not found|could not find|no such file|permission denied|cannot open/i;
export const CONFINED: Diagnostic = {
  severity: "note",
  message:
    "The document is not trusted, so its compiler gets none of your files. If it needs them, add --trust, or press Build and confirm.",
};

/** Adds what depends on more than the driver saw, and so is not cached. */
export function forUser(program: PreparedProgram, result: BuildResult, others: Diagnostic[]): BuildResult {
  const { main, files } = program.sources;
  const other = result.ok || result.status === null ? undefined : describeOtherFile(main, files[main] ?? "");
  if (other) return { ...result, diagnostics: [{ severity: "error", message: other }, ...others] };
  const hint = result.ok ? undefined : refusedBinaryHint(program);
  const diagnostics = result.diagnostics.map(
    (diagnostic, at) => program.toUserPlace?.(diagnostic) ?? (hint && at === 0 ? { ...diagnostic, hint } : diagnostic),
  );
  const isKeptOut = program.job.isConfined && !result.ok && (result.status === null || NO_ACCESS.test(result.log));
  const doubts = result.ok ? doubtsOfBuild(program) : isKeptOut ? [CONFINED] : [];
  const defineLines = program.wrappedDefines?.lines;
  return {
    ...result,
    ...(defineLines && { defineLines }),
    file: program.file,
    diagnostics: [...diagnostics, ...doubts, ...others],
  };
}
