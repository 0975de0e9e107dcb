import type { DriverBuild } from "@clplay/cl-core/driver";
import { type BuildResult, ClplayError, type Device, type Diagnostic } from "@clplay/protocol";
import { diagnose, kernelResources } from "@clplay/source/diagnostics";
import { refusedBinaryHint } from "./prepare-binary.ts";
import type { PreparedProgram } from "./prepared-program.ts";

/** Stops a build before it reaches the driver, with places in the user's files. */
export class SourceErrors extends ClplayError {
  constructor(readonly diagnostics: Diagnostic[]) {
    super("invalidParams", diagnostics[0]?.message ?? "The source has errors.");
  }
}

export function resultOfDriver(
  { file, device, job, sources, record }: PreparedProgram,
  build: DriverBuild,
  log: string,
): BuildResult {
  const resources = kernelResources(build.log);
  const recorded = (name: string) => record?.kernels?.find((kernel) => kernel.name === name);
  return {
    file,
    device: device.id,
    ok: build.status === 0,
    status: build.status,
    options: job.options,
    log,
    kernels: build.kernels.map((kernel) => ({
      ...kernel,
      parameters: kernel.parameters ?? recorded(kernel.name)?.parameters,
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

/** Adds what depends on more than the driver saw, and so is not cached. */
export function forUser(program: PreparedProgram, result: BuildResult): BuildResult {
  const hint = result.ok ? undefined : refusedBinaryHint(program);
  const diagnostics = result.diagnostics.map(
    (diagnostic, at) => program.toUserPlace?.(diagnostic) ?? (hint && at === 0 ? { ...diagnostic, hint } : diagnostic),
  );
  return { ...result, file: program.file, diagnostics };
}
