import type { Device } from "@clplay/protocol";
import { CpuLoad } from "./cpu-load.ts";
import { Turns } from "./turns.ts";

/** Decides what may go on beside what, so that times are fair. One client's builds are ordered by its `Lanes`. */
export class Scheduler {
  readonly cpuLoad = new CpuLoad();
  private readonly turns = new Map<string, Turns>();

  /** Each GPU has turns of its own. All other devices share the processor, with each other and with the compilers. */
  turnsOn({ id, type }: Pick<Device, "id" | "type">): Turns {
    const key = type === "gpu" ? id : "";
    const turns = this.turns.get(key) ?? new Turns(type === "gpu" ? undefined : this.cpuLoad);
    this.turns.set(key, turns);
    return turns;
  }
}

/** For work whose times nobody reads: kernels on the processor go side by side. A GPU's memory may hold only one run. */
export class UntimedScheduler extends Scheduler {
  override turnsOn(device: Pick<Device, "id" | "type">): Turns {
    return device.type === "cpu" || device.type === "simulator" ? new Turns() : super.turnsOn(device);
  }
}
