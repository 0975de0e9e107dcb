import { type ChildProcess, spawn } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { bundled } from "@clplay/jobs/bundled";
import { OUT_OF_MEMORY_FILE, SETTINGS_VARIABLE, type WorkerMessage, type WorkerSettings } from "@clplay/jobs/messages";
import { fullFolderError, removeFolder, saysDiskIsFull, scratchFolder, scratchRoot } from "@clplay/jobs/scratch";
import type { JobEvents, JobName, JobParams, JobResult } from "@clplay/jobs/table";
import type { Listeners } from "@clplay/protocol";
import { ClplayError } from "@clplay/protocol/errors";
import { formatBytes, limits } from "@clplay/protocol/limits";
import { confined } from "../confinement/confine.ts";
import { lowerPriority } from "../priority.ts";
import { withResolvers } from "../promises.ts";
import type { Driver } from "./driver.ts";
import { workerEnvironment } from "./environment.ts";
import { OutputReader } from "./output.ts";

export interface JobOptions<Name extends JobName> {
  /** Completes "The driver crashed while …". */
  doing: string;
  timeoutSeconds: number;
  signal?: AbortSignal;
  on?: Listeners<JobEvents<Name>>;
  onStdout?(text: string): void;
  onStderr?(text: string): void;
}

/** The worker died with its job. */
export class WorkerLost extends ClplayError {
  constructor(
    readonly how: "crashed" | "timedOut" | "outOfMemory",
    message: string,
    readonly lastWords = "",
  ) {
    super("failed", message);
  }
}

export const isCrash = (error?: Error) => error instanceof WorkerLost && error.how === "crashed";

/** The worker had died while it was idle, so the job never began and another worker can have it. */
export class DiedIdle extends Error {}

const alive = new Set<WorkerProcess>();
process.on("exit", () => {
  for (const worker of alive) worker.kill();
});

/** One process that holds one driver and does one job at a time. */
export class WorkerProcess {
  /** Resolves with the signal or the exit status, once the process and its folder are gone. */
  readonly gone: Promise<{ ending: string; outOfMemory: boolean; fullFolder?: ClplayError }>;
  /** The keys of the programs that it holds built. */
  programs: string[] = [];
  memoryBytes = 0;
  private hasWorked = false;
  private readonly child: ChildProcess;
  private readonly stdout: OutputReader;
  private readonly stderr: OutputReader;
  private onMessage?: (message: WorkerMessage) => void;
  private onGone?: (how: Awaited<WorkerProcess["gone"]>) => void;

  constructor(private readonly driver: Driver) {
    const scratch = scratchFolder("worker");
    const cwd = join(scratch, "build");
    mkdirSync(cwd);
    const markPrefix = `\0${Math.random().toString(36).slice(2)}`;
    const settings: WorkerSettings = {
      agentPid: process.pid,
      agentScratch: scratchRoot(),
      scratch,
      library: driver.library,
      isDirect: driver.isDirect,
      markPrefix,
    };
    const command = {
      path: process.execPath,
      args: [bundled("worker.js"), driver.name],
      env: { ...workerEnvironment(driver, scratch), [SETTINGS_VARIABLE]: JSON.stringify(settings) },
    };
    // A run's results go beside the worker's own folder, so that they outlive it.
    const { path, args, env } = driver.isConfined ? confined(command, { folder: scratchRoot(), driver }) : command;
    this.child = spawn(path, args, {
      cwd,
      env,
      stdio: ["ignore", "pipe", "pipe", "ipc"],
      serialization: "advanced",
      // A group of its own, so that a kill also reaches the linker that a driver has started.
      detached: process.platform !== "win32",
      windowsHide: true,
    });
    lowerPriority(this.child.pid, "driver");
    alive.add(this);
    this.stdout = new OutputReader(this.child.stdout as Readable, markPrefix);
    this.stderr = new OutputReader(this.child.stderr as Readable, markPrefix);
    this.child.on("message", (message: WorkerMessage) => this.onMessage?.(message));
    // A failed send or start also closes the process, which is where it is dealt with.
    this.child.on("error", () => {});
    this.child.on("exit", () => this.kill());
    this.gone = new Promise((resolve) =>
      this.child.on("close", (status, signal) => {
        const how = {
          ending: signal ?? `exit status ${status}`,
          outOfMemory: existsSync(join(scratch, OUT_OF_MEMORY_FILE)),
          // Asked while the worker's files still take their room. A bad access is the kernel's in any case.
          fullFolder: signal === "SIGSEGV" ? undefined : fullFolderError(this.stderr.tail),
        };
        alive.delete(this);
        removeFolder(scratch);
        this.onGone?.(how);
        resolve(how);
      }),
    );
  }

  get isAlive(): boolean {
    return alive.has(this);
  }

  kill(): void {
    const { pid } = this.child;
    if (!alive.delete(this) || pid === undefined) return;
    try {
      process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL");
    } catch {
      // It has gone already.
    }
  }

  /** A driver's call cannot be interrupted, so a cancel or a time-out kills the process. */
  run<Name extends JobName>(name: Name, params: JobParams<Name>, options: JobOptions<Name>): Promise<JobResult<Name>> {
    const { doing, timeoutSeconds, signal } = options;
    const on = options.on as Listeners<Record<string, unknown>> | undefined;
    const subject = `The driver ${this.driver.name}`;
    const outputRead = Promise.all([this.stdout.follow(options.onStdout), this.stderr.follow(options.onStderr)]);
    const { promise, resolve, reject } = withResolvers<JobResult<Name>>();
    const stop = (reason: unknown) => {
      this.kill();
      reject(reason);
    };
    const abort = () => stop(signal?.reason);
    const timer = setTimeout(
      () =>
        stop(
          new WorkerLost("timedOut", `${subject} timed out after ${timeoutSeconds} s while ${doing}, and was stopped.`),
        ),
      timeoutSeconds * 1000,
    );
    signal?.addEventListener("abort", abort);
    let hasStarted = false;
    this.onGone = ({ ending, outOfMemory, fullFolder }) => {
      if (this.hasWorked && !hasStarted) return reject(new DiedIdle());
      if (fullFolder && !outOfMemory) return reject(fullFolder);
      const passed = `passed the memory limit of ${formatBytes(limits.workerMemoryBytes)}`;
      reject(
        outOfMemory
          ? new WorkerLost("outOfMemory", `${subject} ${passed} while ${doing}, and was stopped.`)
          : new WorkerLost("crashed", `${subject} crashed (${ending}) while ${doing}.`, this.stderr.tail),
      );
    };
    this.onMessage = async (message) => {
      hasStarted = this.hasWorked = true;
      if (message.type === "started") return;
      if (message.type === "event") return on?.[message.name]?.(message.event);
      this.programs = message.programs;
      this.memoryBytes = message.memoryBytes;
      await outputRead;
      const { error } = message;
      if (error)
        reject((saysDiskIsFull(error.message) && fullFolderError(error.message)) || ClplayError.fromWire(error));
      else resolve(message.result as JobResult<Name>);
    };
    this.child.send({ name, params });
    return promise.finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      this.onMessage = this.onGone = undefined;
      // A killed worker's last output must not follow its job's end.
      this.stdout.follow();
      this.stderr.follow();
    });
  }
}
