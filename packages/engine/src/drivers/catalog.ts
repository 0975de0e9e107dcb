import { isDeepStrictEqual } from "node:util";
import type { Device, DeviceList, DriverProblem } from "@clplay/protocol";
import { compileOnlyName, describeCompileOnly } from "@clplay/protocol/compile-only";
import { badInput, ClplayError } from "@clplay/protocol/errors";
import type { Driver } from "../pool/driver.ts";
import { WorkerPool } from "../pool/pool.ts";
import { Scheduler } from "../scheduling/scheduler.ts";
import { discoverDrivers } from "./discover.ts";
import { type Probe, probeDriver, tryDevice } from "./probe.ts";

export interface Target {
  device: Device;
  pool: WorkerPool;
}

/** The same device, with the workers that may have a project. */
export const targetFor = ({ isTrusted }: { isTrusted?: boolean }, target: Target): Target =>
  isTrusted ? target : { ...target, pool: target.pool.confined };

interface Entry {
  driver: Driver;
  started?: Promise<unknown>;
  probe?: Probe;
}

const uniqueBy = <Item>(items: Item[], keyOf: (item: Item) => string) =>
  items.filter((item, at) => items.findIndex((other) => keyOf(other) === keyOf(item)) === at);

/** The machine's devices, as their drivers answer. Each driver is asked in a process of its own. */
export class DeviceCatalog {
  readonly scheduler = new Scheduler();
  private entries: Entry[] = [];
  private setupProblems: DriverProblem[] = [];

  /** A GPU's context can take seconds to make, so a command that needs one device tries only that one. */
  constructor(private readonly tries: "every device" | "on request" = "on request") {
    this.rescan();
  }

  /** A driver reads its devices once in a process, so a rescan needs new workers. */
  rescan(): void {
    const { drivers, problems } = discoverDrivers();
    const earlier = this.entries;
    // A driver that has yet to answer is not asked twice: each rescan would add a process for one that hangs.
    this.entries = drivers.map(
      (driver) => earlier.find((entry) => !entry.probe && isDeepStrictEqual(entry.driver, driver)) ?? { driver },
    );
    for (const entry of earlier)
      if (!this.entries.includes(entry)) entry.started?.then(() => entry.probe?.pool.close());
    this.setupProblems = problems;
  }

  /** Starts asking the drivers that have not been asked, and returns the answers that are still to come. */
  ask(wanted: (driver: Driver) => boolean = () => true): Promise<unknown>[] {
    return this.entries
      .filter(({ driver, probe }) => !probe && wanted(driver))
      .map((entry) => {
        entry.started ??= this.probe(entry.driver).then((probe) => Object.assign(entry, { probe }));
        return entry.started;
      });
  }

  private async probe(driver: Driver): Promise<Probe> {
    const probe = await probeDriver(new WorkerPool(driver, this.scheduler.cpuLoad));
    if (this.tries === "every device") for (const device of probe.devices) await tryDevice(probe, device);
    return probe;
  }

  /** Why a known device makes no context, if it does not. It is then marked as unusable. */
  async tryOut(device: Device): Promise<DriverProblem | undefined> {
    const { probe } = this.entries.find((entry) => entry.probe?.devices.some(({ id }) => id === device.id)) ?? {};
    return probe && tryDevice(probe, device);
  }

  get known(): DeviceList {
    const probes = this.entries.flatMap(({ probe }) => probe ?? []);
    const problems = [...this.setupProblems, ...probes.flatMap((probe) => probe.problems)];
    return {
      devices: uniqueBy(
        probes.flatMap(({ devices }) => devices),
        ({ id }) => id,
      ),
      problems: uniqueBy(problems, ({ driver, message }) => driver + message),
    };
  }

  hasDriver(fits: (driver: Driver) => boolean): boolean {
    return this.entries.some(({ driver }) => fits(driver));
  }

  /** The drivers that have been asked and have not answered. */
  get silent(): Driver[] {
    return this.entries.filter(({ started, probe }) => started && !probe).map(({ driver }) => driver);
  }

  async list(onFound?: (known: DeviceList) => void): Promise<DeviceList> {
    for (let pending = this.ask(); pending.length > 0; pending = this.ask()) {
      if (this.known.devices.length > 0) onFound?.(this.known);
      await Promise.race(pending);
    }
    return this.known;
  }

  /** The first device that fits, as soon as its driver has answered. */
  async find(fits: (device: Device) => boolean): Promise<Target | undefined> {
    for (;;) {
      for (const { probe } of this.entries) {
        const device = probe?.devices.find(fits);
        if (probe && device) return { device, pool: probe.pool };
      }
      const pending = this.ask();
      if (pending.length === 0) return undefined;
      await Promise.race(pending);
    }
  }

  /** A device, or what stands in for that of a compile-only target. */
  async device(id: string): Promise<Device> {
    const name = compileOnlyName(id);
    if (name === undefined) return (await this.target(id)).device;
    const { deviceOf, targetNamed } = await import("@clplay/source/targets");
    return deviceOf(targetNamed(name));
  }

  async target(id: string): Promise<Target> {
    const name = compileOnlyName(id);
    if (name !== undefined) throw badInput(describeCompileOnly(name));
    const target = await this.find((device) => device.id === id);
    if (!target) throw new ClplayError("notFound", "That device is not on this machine.");
    return target;
  }
}
