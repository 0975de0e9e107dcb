// What the binding takes and gives, for the code that talks to a worker and must not load the binding itself.
import type { Device, Kernel } from "@clplay/protocol";

/** A device as its driver sees it; the engine adds the id and the driver's name. */
export type DeviceFacts = Omit<Device, "id" | "driver">;
export type DeviceAddress = Pick<Device, "platformIndex" | "deviceIndex">;

export type ProgramCode = { kind: "source"; text: string } | { kind: "binary" | "spirv"; bytes: Uint8Array };

export interface DriverBuild {
  status: number;
  /** The function that gave the status. */
  call: string;
  log: string;
  buildMs: number;
  kernels: Kernel[];
}
