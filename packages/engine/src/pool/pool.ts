import { availableParallelism } from "node:os";
import type { DeviceAddress } from "@clplay/cl-core/driver";
import type { JobName, JobParams, JobResult } from "@clplay/jobs/table";
import { isErrorOf } from "@clplay/protocol/errors";
import { limits } from "@clplay/protocol/limits";
import { unlessAborted, withResolvers } from "../promises.ts";
import type { CpuLoad } from "../scheduling/cpu-load.ts";
import type { Driver } from "./driver.ts";
import { DiedIdle, type JobOptions, WorkerProcess } from "./process.ts";

/** At least 4, so that on a small machine two hung builds do not hold up every other. */
const MOST_BUSY = Math.max(4, Math.min(availableParallelism(), 16));
const IDLE_MS = 10 * 60_000;
/** Workers beyond these leave soon after a burst of work. */
const KEPT_IDLE = 3;
const SURPLUS_IDLE_MS = 15_000;
/** Compilers leak. A worker that has grown this much is replaced. */
const RETIRE_BYTES = 2 ** 30;

/** A kernel may have damaged its process, so a worker that has run one builds for nobody but runs. */
export type Role = "build" | "run";

interface Member {
  process: WorkerProcess;
  role: Role;
  state: "idle" | "warming" | "busy";
  isWarm: boolean;
  idleTimer?: NodeJS.Timeout;
}

export interface PoolJobOptions<Name extends JobName> extends JobOptions<Name> {
  role?: Role;
  /** The key of the program that the job needs; a worker that holds it is preferred. */
  program?: string;
  /** Whether the job would spoil the times of a CPU device. */
  loadsCpu?: boolean;
  /** Whether to end the worker after this job. A job that failed has no result. */
  isLast?(result?: JobResult<Name>): boolean;
}

interface Waiter {
  role: Role;
  program?: string;
  take(member: Member): void;
}

/** A job is a program, or has one. The pool looks for itself, so that no caller can forget to. */
function needsConfinement(params: unknown): boolean {
  const job = params as { isConfined?: boolean; program?: { isConfined?: boolean } } | undefined;
  return (job?.program ?? job)?.isConfined === true;
}

/** The workers of one driver. */
export class WorkerPool {
  private members: Member[] = [];
  private waiters: Waiter[] = [];
  private warming?: Promise<void>;
  private isClosed = false;
  private confinedPool?: WorkerPool;

  constructor(
    readonly driver: Driver,
    private readonly cpuLoad: CpuLoad,
  ) {}

  /** A new pool for a variant of the driver. */
  forDriver(driver: Driver): WorkerPool {
    return new WorkerPool(driver, this.cpuLoad);
  }

  /** The same driver's workers for untrusted documents. Confinement cannot be undone, so they serve no others. */
  get confined(): WorkerPool {
    if (this.driver.isConfined) return this;
    this.confinedPool ??= this.forDriver({ ...this.driver, isConfined: true });
    if (this.isClosed) this.confinedPool.close();
    return this.confinedPool;
  }

  async run<Name extends JobName>(
    name: Name,
    params: JobParams<Name>,
    options: PoolJobOptions<Name>,
  ): Promise<JobResult<Name>> {
    if (needsConfinement(params) && !this.driver.isConfined) return this.confined.run(name, params, options);
    const member = await this.acquire(options);
    let result: JobResult<Name> | undefined;
    try {
      options.signal?.throwIfAborted();
      const job = member.process.run(name, params, options);
      result = await (options.loadsCpu ? this.cpuLoad.during(job) : job);
      member.isWarm ||= options.program !== undefined;
      return result as JobResult<Name>;
    } catch (error) {
      // After a kernel's fault, a GPU's context fails every later call.
      if (member.role === "run" && isErrorOf(error, "failed", "internal")) member.process.kill();
      if (!(error instanceof DiedIdle)) throw error;
    } finally {
      if (options.isLast?.(result)) member.process.kill();
      this.release(member);
    }
    return this.run(name, params, options);
  }

  get hasIdleBuilder(): boolean {
    return this.idle("build").some(({ isWarm }) => isWarm);
  }

  /** Resolves once a warm worker is free to build. */
  async spareIsReady(device: DeviceAddress): Promise<void> {
    await this.warming;
    if (!this.hasIdleBuilder) await (this.warming ?? this.warmOne(device));
  }

  /** Sees to it that a second worker can take over when a build goes stale or crashes. */
  keepSpare(device: DeviceAddress): void {
    const ready = this.members.filter(({ role, isWarm, process }) => role === "build" && isWarm && process.isAlive);
    if (ready.length < 2 && !this.warming) this.warmOne(device);
  }

  private async warmOne(device: DeviceAddress): Promise<void> {
    if (this.isClosed) return;
    const member = this.idle("build").find(({ isWarm }) => !isWarm) ?? this.start();
    member.state = "warming";
    this.warming = this.cpuLoad
      .during(member.process.run("warmUp", device, { doing: "warming up", timeoutSeconds: limits.buildSeconds }))
      // A real build will meet the same fault, and report it.
      .catch(() => member.process.kill())
      .then(() => {
        member.isWarm = true;
        this.warming = undefined;
        this.release(member);
      });
    await this.warming;
  }

  /**
   * A new pool of the same driver. A GPU's context can take seconds to make, so it takes a warm worker along if more
   * than `leaving` are free. Those of runs come before the editor's, and then those that hold the most programs.
   */
  split(leaving: number): { pool: WorkerPool; isWarm: boolean } {
    const pool = this.forDriver(this.driver);
    const fullestFirst = (role: Role) =>
      this.idle(role).sort((a, b) => b.process.programs.length - a.process.programs.length);
    const taken = [...fullestFirst("run"), ...fullestFirst("build")].filter(({ isWarm }) => isWarm)[leaving];
    this.members = this.members.filter((member) => member !== taken);
    if (taken) pool.members.push(taken);
    return { pool, isWarm: taken !== undefined };
  }

  /** Closes a pool that was split off, and takes its idle workers back. */
  rejoin(pool: WorkerPool): void {
    const idle = [...pool.idle("run"), ...pool.idle("build")];
    pool.members = pool.members.filter((member) => !idle.includes(member));
    pool.close();
    for (const member of idle) this.release(this.adopt(member));
  }

  /** Ends the idle workers now, and the others after their jobs. */
  close(): void {
    this.isClosed = true;
    this.confinedPool?.close();
    for (const member of this.members) if (member.state !== "busy") member.process.kill();
  }

  private acquire({
    role = "build",
    program,
    signal,
  }: Pick<PoolJobOptions<JobName>, "role" | "program" | "signal">): Promise<Member> {
    signal?.throwIfAborted();
    const { promise, resolve } = withResolvers<Member>();
    const waiter = { role, program, take: resolve };
    this.waiters.push(waiter);
    this.dispatch();
    return unlessAborted(promise, signal).catch((reason) => {
      this.waiters = this.waiters.filter((other) => other !== waiter);
      // The abort may have come just after a worker was handed over.
      promise.then((member) => this.release(member));
      throw reason;
    });
  }

  private dispatch(): void {
    let soonFree = this.warming ? 1 : 0;
    this.waiters = this.waiters.filter(({ role, program, take }) => {
      const busy = this.members.filter((member) => member.state === "busy" && member.role === role).length;
      const idle = this.bestIdle(role, program) ?? (role === "run" ? this.bestIdle("build", program) : undefined);
      if (!idle && (soonFree-- > 0 || busy >= MOST_BUSY)) return true;
      const member = idle ?? this.start();
      clearTimeout(member.idleTimer);
      take(Object.assign(member, { role, state: "busy" }));
      return false;
    });
  }

  private idle(role: Role): Member[] {
    return this.members.filter((member) => member.state === "idle" && member.role === role && member.process.isAlive);
  }

  private bestIdle(role: Role, program = ""): Member | undefined {
    const idle = this.idle(role);
    return (
      idle.find(({ process }) => process.programs.includes(program)) ?? idle.find(({ isWarm }) => isWarm) ?? idle[0]
    );
  }

  private start(): Member {
    return this.adopt({ process: new WorkerProcess(this.driver), role: "build", state: "idle", isWarm: false });
  }

  private adopt(member: Member): Member {
    this.members.push(member);
    member.process.gone.then(() => {
      clearTimeout(member.idleTimer);
      this.members = this.members.filter((other) => other !== member);
    });
    return member;
  }

  private release(member: Member): void {
    member.state = "idle";
    if (this.isClosed || member.process.memoryBytes > RETIRE_BYTES) member.process.kill();
    const isSurplus = this.members.filter(({ state }) => state === "idle").length > KEPT_IDLE;
    clearTimeout(member.idleTimer);
    const leave = () => member.state === "idle" && member.process.kill();
    if (member.process.isAlive) member.idleTimer = setTimeout(leave, isSurplus ? SURPLUS_IDLE_MS : IDLE_MS).unref();
    this.dispatch();
  }
}
