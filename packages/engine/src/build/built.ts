import { type BuildResult, ClplayError, firstError } from "@clplay/protocol";
import type { Target } from "../drivers/catalog.ts";
import type { Role } from "../pool/pool.ts";
import type { Project } from "../project/includes.ts";
import type { PreparedProgram } from "./prepared-program.ts";

/** What came of building a project for a device. */
export interface Build {
  project: Project;
  target: Target;
  /** That of the worker which holds the program. */
  role?: Role;
  result: BuildResult;
  /** Missing where the project never reached the driver. */
  program?: PreparedProgram;
  /** Why the driver gave no status. */
  error?: ClplayError;
}

/** A build that succeeded. Every later stage takes this value, and none builds again to get at it. */
export type BuiltProgram = Build & { program: PreparedProgram };

export const isBuilt = <Given extends Build>(build: Given): build is Given & BuiltProgram =>
  build.result.ok && build.program !== undefined;

export class BuildFailure extends ClplayError {
  constructor(readonly result: BuildResult) {
    super("failed", `${result.file} does not build: ${firstError(result.diagnostics)}`);
  }
}

export function builtOrThrow<Given extends Build>(build: Given): Given & BuiltProgram {
  if (!isBuilt(build)) throw new BuildFailure(build.result);
  return build;
}

/** A build as the socket gives it. */
export const withBuildId = ({ result, program }: Pick<Build, "result" | "program">) => ({
  ...result,
  buildId: program?.job.key ?? "",
});
