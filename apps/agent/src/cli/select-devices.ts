import { setTimeout as delay } from "node:timers/promises";
import type { DeviceCatalog, Target } from "@clplay/engine/drivers/catalog";
import { isOclgrind } from "@clplay/engine/drivers/discover";
import type { Driver } from "@clplay/engine/pool/driver";
import {
  badInput,
  byPlatform,
  type Device,
  type DeviceHint,
  describeHint,
  deviceForHint,
  matchesHint,
} from "@clplay/protocol";
import { complain } from "./terminal.ts";

/** How long the other drivers get once a fitting device is known. One that hangs must not hold up every command. */
const GRACE_MS = 3000;

export const withIndices = (devices: Device[]) =>
  byPlatform(devices).flatMap((group, platform) => group.map((device, at) => ({ index: `${platform}:${at}`, device })));

const listing = (devices: Device[]) =>
  devices.map(({ id, name, platform }) => `\n  ${id}  ${name} (${platform})`).join("");

async function settle(catalog: DeviceCatalog, fits: (device: Device) => boolean, wanted?: (driver: Driver) => boolean) {
  let grace: Promise<"over"> | undefined;
  for (let pending = catalog.ask(wanted); pending.length > 0; pending = catalog.ask(wanted)) {
    if (catalog.known.devices.some(fits)) grace ??= delay(GRACE_MS, "over");
    if ((await Promise.race([...pending, ...(grace ? [grace] : [])])) !== "over") continue;
    for (const { name } of catalog.silent)
      complain(`going on without ${name}, which has not answered. See \`clplay doctor\`.`);
    break;
  }
  return catalog.known.devices;
}

const noDevice = ({ known }: DeviceCatalog) =>
  badInput(
    known.problems.find(({ kind }) => kind === "temporaryFolder")?.message ??
      "There is no OpenCL device. `clplay doctor` says why.",
  );

async function byDefault(catalog: DeviceCatalog, hint?: DeviceHint): Promise<Device> {
  const fits = (device: Device) => (hint ? matchesHint(device, hint) : device.type !== "simulator" && !device.unusable);
  const real = await settle(
    catalog,
    () => true,
    (driver) => !isOclgrind(driver),
  );
  const device = deviceForHint(real.some(fits) ? real : await settle(catalog, () => true), hint);
  if (!device) throw noDevice(catalog);
  const problem = device.unusable ? undefined : await catalog.tryOut(device);
  if (problem) {
    complain(problem.message);
    return byDefault(catalog, hint);
  }
  if (hint && !fits(device)) complain(`${describeHint(hint)} is not on this machine; using ${device.name}.`);
  return device;
}

async function named(catalog: DeviceCatalog, selector: string, hint?: DeviceHint): Promise<Device[]> {
  const wanted = selector.toLowerCase();
  const byId = /-[0-9a-f]{6}$/.test(wanted) && (await catalog.find(({ id }) => id === wanted));
  if (byId) return [byId.device];
  const isIndex = /^\d+:\d+$/.test(wanted);
  const fits = ({ name, platform, suffix }: Device) =>
    `${name}\n${platform}`.toLowerCase().includes(wanted) || suffix.toLowerCase() === wanted;
  const all = wanted === "all" || isIndex ? (await catalog.list()).devices : await settle(catalog, fits);
  if (all.length === 0) throw noDevice(catalog);
  if (wanted === "all") {
    // The others are held against the first.
    const own = hint && deviceForHint(all, hint);
    return own && matchesHint(own, hint) ? [own, ...all.filter((device) => device !== own)] : all;
  }
  const exact = all.filter(({ name }) => name.toLowerCase() === wanted);
  const found = isIndex
    ? withIndices(all)
        .filter(({ index }) => index === wanted)
        .map(({ device }) => device)
    : exact.length > 0
      ? exact
      : all.filter(fits);
  if (found.length === 0) throw badInput(`No device fits "${selector}". The devices are:${listing(all)}`);
  if (found.length > 1) throw badInput(`Several devices fit "${selector}". Give the id of one:${listing(found)}`);
  return found;
}

/** The devices that `-d` names; without it, the document's own or the default. */
export async function selectDevices(
  catalog: DeviceCatalog,
  selectors?: string[],
  hint?: DeviceHint,
): Promise<[Target, ...Target[]]> {
  const devices = selectors
    ? (await Promise.all(selectors.map((selector) => named(catalog, selector, hint)))).flat()
    : [await byDefault(catalog, hint)];
  const [first, ...rest] = await Promise.all([...new Set(devices.map(({ id }) => id))].map((id) => catalog.target(id)));
  if (!first) throw noDevice(catalog);
  return [first, ...rest];
}
