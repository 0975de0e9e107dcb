import { getSystemErrorMap } from "node:util";
import { sum } from "@clplay/experiment/data";
import { badInput, formatBytes, limits, messageOf } from "@clplay/protocol";
import { describeStatus } from "@clplay/protocol/status";
import { wantedOf } from "./arguments.ts";
import type { DataStore } from "./data-store.ts";
import { bytesOfProgram, needsBinary, Programs } from "./programs.ts";
import type { Answer, Report } from "./reports.ts";
import { type SeenKernel, Shot } from "./shot.ts";
import { type LaunchRange, NO_LAUNCH, type Tallies } from "./tallies.ts";

export interface Choice {
  /** With none, all are meant. */
  kernels?: string[];
  launches: LaunchRange;
  limitBytes: number;
}

/** Launches that were wanted and have no document. */
export interface Miss {
  kernel: string;
  /** The first of them. */
  launch: number;
  count: number;
  reason: string;
}

/** Beside its program. */
const DOCUMENT_BYTES = 4096;

/** Answers the library while the application runs, and keeps what it tells. */
export class Recorder {
  readonly programs = new Programs();
  readonly shots: Shot[] = [];
  readonly misses = new Map<string, Miss>();
  /** What went wrong outside any launch. */
  readonly problems = new Set<string>();
  readonly kernels = new Map<string, SeenKernel>();
  hasHeard = false;
  private readonly byTally = new Map<number, SeenKernel>();
  private readonly namesakes = new Map<string, number>();
  private documentBytes = 0;

  constructor(
    private readonly choice: Choice,
    readonly tallies: Tallies,
    readonly store: DataStore,
  ) {}

  private readonly listeners: Record<string, (report: Report) => void> = {
    program: (report) => this.programs.created(report),
    constant: (report) => this.programs.specialised(report),
    build: (report) => this.programs.building(report),
    link: (report) => this.programs.linked(report),
    built: (report) => this.programs.built(report),
    binaries: (report) => this.programs.gotBinaries(report),
    failure: (report) => this.failed(report),
  };

  /** Nothing that goes wrong here may stop the application. */
  answer(report: Report): Answer | undefined {
    this.hasHeard = true;
    try {
      const kind = report.text("kind") ?? "";
      if (kind === "kernel") return [this.kernelOf(report).tally];
      if (kind === "launch") return this.launching(report);
      this.listeners[kind]?.(report);
    } catch (error) {
      this.problems.add(messageOf(error));
    }
    return undefined;
  }

  miss({ label }: Pick<SeenKernel, "label">, launch: number, error: unknown): void {
    const reason = messageOf(error).replace(/\.$/, "");
    const earlier = this.misses.get(`${label} ${reason}`);
    const [first, count] = [Math.min(launch, earlier?.launch ?? launch), (earlier?.count ?? 0) + 1];
    this.misses.set(`${label} ${reason}`, { kernel: label, launch: first, count, reason });
  }

  /** Counts a document against the limits, or throws why it does not fit. */
  makeRoom(programBytes: number, dataBytes = 0): void {
    const { limitBytes } = this.choice;
    const needed = DOCUMENT_BYTES + programBytes + dataBytes;
    const left = () =>
      limitBytes - this.documentBytes - this.store.bytes - sum(this.shots.map(({ rawBytes }) => rawBytes));
    // Data that has been seen before gives its room back.
    if (needed > left()) for (const shot of this.shots) shot.settle(this.store);
    if (needed > left())
      throw badInput(
        `it needs ${formatBytes(needed)}, which would pass the limit of ${formatBytes(limitBytes)} (--limit)`,
      );
    this.documentBytes += DOCUMENT_BYTES + programBytes;
  }

  private kernelOf(report: Report): SeenKernel {
    const name = report.text("name") ?? "";
    const key = `${name} ${this.programs.of(report)?.key}`;
    const known = this.kernels.get(key);
    if (known) return known;
    const { kernels, launches } = this.choice;
    // PoCL renames a kernel that has a built-in's name.
    const plain = name.replace(/^_cl_/, "");
    const rank = (this.namesakes.get(plain) ?? 0) + 1;
    const tally = this.tallies.add(!kernels || kernels.includes(plain) ? launches : NO_LAUNCH);
    const kernel = { name: plain, label: rank > 1 ? `${plain}.${rank}` : plain, tally };
    this.namesakes.set(plain, rank);
    this.kernels.set(key, kernel);
    this.byTally.set(tally, kernel);
    return kernel;
  }

  private launching(report: Report): Answer | undefined {
    const kernel = this.byTally.get(report.number("tally"));
    if (!kernel) return undefined;
    try {
      const program = this.programs.of(report);
      if (!program) throw badInput("it is built into the device, or was not built through the loader");
      const shot = new Shot(this.shots.length, kernel, program, report);
      this.admit(shot);
      const wanted = Array.from({ length: report.number("argumentCount") }, (_, at) =>
        wantedOf(shot.regions.find(({ index }) => index === at)),
      );
      return [shot.id, Number(needsBinary(program) && program.binaries.size === 0), ...wanted.flat()];
    } catch (error) {
      this.miss(kernel, report.number("number"), error);
      return undefined;
    }
  }

  private admit(shot: Shot): void {
    try {
      if (this.shots.length >= limits.captureCount)
        throw badInput(`it would pass the limit of ${limits.captureCount} captures`);
      this.makeRoom(bytesOfProgram(shot.program), shot.rawBytes);
      this.shots.push(shot);
    } catch (error) {
      // Asking again for each later launch would slow the application down for nothing.
      this.tallies.want(shot.kernel.tally, NO_LAUNCH);
      throw shot.number < this.choice.launches.last
        ? badInput(`${messageOf(error)}; later ones were left out too`)
        : error;
    }
  }

  private failed(report: Report): void {
    const shot = this.shots[report.number("id")];
    if (!shot) return;
    const [launch, read, system] = ["launchStatus", "readStatus", "systemError"].map((name) => report.number(name));
    if (launch) shot.refusal = describeStatus(launch);
    if (read) shot.problem = `reading its memory failed with ${describeStatus(read)}`;
    if (system) shot.problem = `its data could not be written: ${getSystemErrorMap().get(-system)?.[1] ?? system}`;
  }
}
