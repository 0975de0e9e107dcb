import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sum } from "@clplay/experiment/data";
import { statOf } from "@clplay/jobs/disk";
import { badInput, type DeviceHint, type Launch } from "@clplay/protocol";
import { argumentsIn, type Region, regionsOf, type SeenArgument } from "./arguments.ts";
import type { DataStore } from "./data-store.ts";
import type { SeenProgram } from "./programs.ts";
import type { Report } from "./reports.ts";

/** A kernel is its name and its program's code: generated programs use one name for different work. */
export interface SeenKernel {
  name: string;
  /** The name, and from its second program on also a number. */
  label: string;
  tally: number;
}

/** The capture of one launch, whose memory the application is reading into files. */
export class Shot {
  readonly number: number;
  readonly device: DeviceHint;
  readonly driverVersion: string;
  readonly deviceHandle: bigint;
  readonly sizes: Pick<Launch, "global" | "local" | "offset">;
  readonly args: SeenArgument[];
  readonly regions: Region[];
  /** The driver's status, if it refused the launch. */
  refusal?: string;
  /** Why not all of its memory was read. */
  problem?: string;
  /** Each region's data file, once all of that side are whole. */
  before?: Map<Region, string>;
  after?: Map<Region, string>;

  constructor(
    readonly id: number,
    readonly kernel: SeenKernel,
    readonly program: SeenProgram,
    report: Report,
  ) {
    const [global, local, offset] = ["global", "local", "offset"].map((name) => report.list(name, 8));
    if (global?.includes(0)) throw badInput("it has no work-items");
    this.number = report.number("number");
    this.device = report.device;
    this.driverVersion = report.text("driverVersion")?.trim() ?? "";
    this.deviceHandle = report.word("device");
    this.sizes = { global, ...(local && { local }), ...(offset?.some(Boolean) && { offset }) };
    this.args = argumentsIn(report);
    this.regions = regionsOf(this.args);
  }

  private get changing(): Region[] {
    return this.regions.filter(({ mayChange }) => mayChange);
  }

  /** What it takes on disk beside the store. */
  get rawBytes(): number {
    return sum([...(this.before ? [] : this.regions), ...(this.after ? [] : this.changing)].map(({ bytes }) => bytes));
  }

  /** Moves what has been read into the store. */
  settle(store: DataStore): void {
    const pathOf = (side: string, index: number) => join(store.rawFolder, `${this.id}-${side}-${index}`);
    function stored(mark: string, side: string, regions: Region[]) {
      if (!statOf(pathOf(mark, 0)) || readFileSync(pathOf(mark, 0))[0] !== 1) return undefined;
      return new Map(regions.map((region) => [region, store.keep(pathOf(side, region.index))]));
    }
    this.before ??= stored("began", "before", this.regions);
    this.after ??= stored("ended", "after", this.changing);
  }
}
