import { fullFolderError } from "@clplay/jobs/scratch";
import { type BuildResult, type CallOptions, ClplayError, type EventsOf, isErrorOf, limits } from "@clplay/protocol";
import { statusCodes } from "@clplay/protocol/status";
import { LRUCache } from "lru-cache";
import { CappedText } from "../capped-text.ts";
import { type DeviceCatalog, type Target, targetFor } from "../drivers/catalog.ts";
import type { Role } from "../pool/pool.ts";
import type { Project } from "../project/includes.ts";
import { type Lane, Lanes } from "../scheduling/lanes.ts";
import type { Build } from "./built.ts";
import { missingDevice } from "./doubts.ts";
import { prepareProgram } from "./prepare.ts";
import { type PreparedProgram, sizeOfProgram } from "./prepared-program.ts";
import { forUser, lackedFunction, resultOfDriver, resultOfError } from "./results.ts";

const CACHE_CHARACTERS = 2 * limits.documentBytes;

/** Other statuses, such as running out of memory, may not come again. */
const REPEATABLE = new Set<number | null>([
  0,
  statusCodes.CL_BUILD_PROGRAM_FAILURE,
  statusCodes.CL_INVALID_BUILD_OPTIONS,
]);

export interface BuildOptions extends CallOptions<EventsOf<"build">> {
  timeoutSeconds?: number;
  lane?: Lane;
  /** Learns of the program before the driver has built it. */
  onPrepared?(program: PreparedProgram): void;
  /** With `run`, the worker that builds is the one that will run the program. */
  role?: Role;
  /** A sweep's many programs would push the editor's out of the cache, and each must be built in its own worker. */
  isOfSweep?: boolean;
}

export class BuildService {
  private readonly cache = new LRUCache<string, { program: PreparedProgram; result: BuildResult }>({
    max: limits.cachedBuilds,
    maxSize: CACHE_CHARACTERS,
    sizeCalculation: ({ program, result }) => 1 + sizeOfProgram(program) + result.log.length,
  });

  constructor(private readonly catalog: DeviceCatalog) {}

  /** For a client whose builds replace each other. */
  createLanes(): Lanes {
    return new Lanes((id) =>
      this.catalog.target(id).then(
        ({ pool, device }) => pool.spareIsReady(device),
        () => {},
      ),
    );
  }

  /** A fault of the project or of the driver is a failed result. Only a cancelled or replaced build throws. */
  async build(project: Project, wanted: Target, options: BuildOptions = {}): Promise<Build> {
    const target = targetFor(project, wanted);
    const { lane, signal, role } = options;
    let program: PreparedProgram;
    try {
      program = await prepareProgram(project, target.device);
    } catch (error) {
      if (!isErrorOf(error, "invalidParams", "limit")) throw error;
      lane?.supersede("");
      return { project, target, result: resultOfError(project.document.main, target.device, error), error };
    }
    options.onPrepared?.(program);
    const { key } = program.job;
    const build = (stop?: AbortSignal) => this.cachedOrBuilt(program, target, { ...options, signal: stop });
    const isCached = this.cache.has(key);
    if (isCached) lane?.supersede(key);
    const { result, error } = await (lane && !isCached ? lane.run(key, build, signal) : build(signal));
    if (lane) target.pool.keepSpare(target.device);
    return {
      project,
      target,
      role,
      result: forUser(program, result, missingDevice(project, program, this.catalog)),
      program,
      error,
    };
  }

  /** A build that has succeeded, by its id. */
  async recall(buildId: string): Promise<{ program: PreparedProgram; result: BuildResult; target: Target }> {
    const { program, result } = this.cache.get(buildId) ?? {};
    if (!program || !result?.ok) throw new ClplayError("notFound", "No successful build has this id. Build again.");
    return { program, result, target: await this.catalog.target(program.device.id) };
  }

  private async cachedOrBuilt(
    program: PreparedProgram,
    { pool, device }: Target,
    options: BuildOptions,
  ): Promise<Pick<Build, "result" | "error">> {
    const { job, file } = program;
    const log = new CappedText("The log", limits.logBytes, options.on?.log);
    const cached = options.isOfSweep ? undefined : this.cache.get(job.key)?.result;
    if (cached) {
      log.add(cached.log);
      return { result: { ...cached, cached: true } };
    }
    const startedAt = performance.now();
    try {
      const build = await pool.run("build", job, {
        doing: `building ${file}`,
        timeoutSeconds: options.timeoutSeconds ?? limits.buildSeconds,
        program: job.key,
        signal: options.signal,
        role: options.role,
        loadsCpu: true,
        onStdout: log.add,
        onStderr: log.add,
      });
      log.add(build.log);
      const result = resultOfDriver(program, build, log.text);
      // A driver that cannot write its files reports a plain build failure.
      const fullFolder = result.ok ? undefined : fullFolderError();
      if (fullFolder) result.diagnostics.push({ severity: "error", message: fullFolder.message });
      else if (REPEATABLE.has(result.status) && !options.isOfSweep) this.cache.set(job.key, { program, result });
      return { result };
    } catch (error) {
      if (!(error instanceof ClplayError) || isErrorOf(error, "cancelled", "stale")) throw error;
      const buildMs = performance.now() - startedAt;
      const cause = lackedFunction(log.text) ?? error;
      const result = { ...resultOfError(file, device, cause), options: job.options, log: log.text, buildMs };
      return { result, error: cause };
    }
  }
}
