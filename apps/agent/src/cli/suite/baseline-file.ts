import { dirname, relative } from "node:path";
import type { CaseTime } from "@clplay/experiment/suite";
import { readBytes, statOf, withSlashes } from "@clplay/jobs/disk";
import {
  type Baseline,
  badInput,
  baselineSchema,
  type Device,
  entryOf,
  messageOf,
  openCopyOf,
  validate,
} from "@clplay/protocol";
import { decodeText } from "@clplay/source/text";
import { Outputs } from "../outputs.ts";
import { type Named, nameOf } from "./gather.ts";

/** Times by device and test. Those of other devices and tests stay as they are. */
export class BaselineFile {
  private readonly devices: Baseline["devices"];
  private readonly changes: [device: string, test: string, time: CaseTime][] = [];

  constructor(readonly path: string) {
    this.devices = this.read().devices;
  }

  timeOf(test: Named, device: Device): CaseTime | undefined {
    const [deviceKey, testKey] = this.keysOf(test, device);
    return entryOf(entryOf(this.devices, deviceKey), testKey);
  }

  set(test: Named, device: Device, time: CaseTime): void {
    this.changes.push([...this.keysOf(test, device), time]);
  }

  /** Reads it anew, since a suite on another device may have added to it meanwhile. */
  async save(): Promise<void> {
    if (this.changes.length === 0) return;
    const baseline = this.read();
    const devices = openCopyOf(baseline.devices);
    for (const [device, test, time] of this.changes)
      devices[device] = { ...devices[device], [test]: { ...entryOf(devices[device], test), ...time } };
    await new Outputs(() => []).write({
      path: this.path,
      content: `${JSON.stringify({ ...baseline, devices }, null, 2)}\n`,
    });
  }

  /** The same from any working directory, and in any checkout. */
  private keysOf(test: Named, { name, platform }: Device): [string, string] {
    return [`${name} (${platform})`, nameOf({ ...test, file: withSlashes(relative(dirname(this.path), test.file)) })];
  }

  private read(): Baseline {
    if (!statOf(this.path)?.size) return { clplayBaseline: 1, devices: {} };
    const { text } = decodeText(readBytes(this.path), this.path);
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch (error) {
      throw badInput(`The baseline ${this.path} is not JSON: ${messageOf(error)}`);
    }
    return validate(baselineSchema, value, `The baseline ${this.path}`);
  }
}
