import {
  type CompileTarget,
  compileOnlyName,
  type Device,
  type DeviceList,
  deviceForHint,
  matchesHint,
} from "@clplay/protocol";
import type { Connection } from "./connection.ts";
import type { Drafts } from "./drafts/current.ts";
import type { Preferences } from "./preferences.ts";
import { createSlice } from "./slice.ts";

interface Needs {
  connection: Connection;
  preferences: Preferences;
  drafts: Drafts;
}

export type Devices = ReturnType<typeof createDevices>;

export function createDevices({ connection, preferences, drafts }: Needs) {
  /** `isComplete` is false while a driver has yet to answer. */
  const slice = createSlice<DeviceList & { isComplete: boolean; targets?: CompileTarget[] }>({
    devices: [],
    problems: [],
    isComplete: false,
  });

  async function scan(rescan = false): Promise<void> {
    if (!connection.isOpen()) return;
    // A list that is there already stays until the new one is whole, so that the choice does not jump about.
    const isFirst = slice.get().devices.length === 0;
    slice.set({ isComplete: false });
    connection.call("targets", {}).then(
      ({ targets }) => slice.set({ targets: targets.filter(({ available }) => available) }),
      () => slice.set({ targets: slice.get().targets ?? [] }),
    );
    const list = await connection.call(
      "devices",
      { rescan },
      { on: { found: (found) => isFirst && slice.set(found) } },
    );
    slice.set({ ...list, isComplete: true });
  }

  /** The user's choice for this draft, else the document's device, else their last choice, else the default. */
  function selected(): Device | undefined {
    const { deviceId, document } = drafts.current();
    const { devices, targets, isComplete } = slice.get();
    const byId = (id?: string) =>
      devices.find((device) => device.id === id) ?? targets?.find(({ device }) => device.id === id)?.device;
    const hint = document.device;
    if (!targets && compileOnlyName(deviceId ?? (hint ? "" : (preferences.get().deviceId ?? ""))) !== undefined)
      return undefined;
    const chosen = byId(deviceId) ?? (hint ? undefined : byId(preferences.get().deviceId));
    const fallback = deviceForHint(devices, hint);
    const isSure =
      isComplete ||
      (!deviceId &&
        fallback &&
        (hint ? matchesHint(fallback, hint) : fallback.type !== "simulator" && !fallback.unusable));
    return chosen ?? (isSure ? fallback : undefined);
  }

  function select(deviceId: string): void {
    preferences.set({ deviceId });
    const deviceName = compileOnlyName(deviceId) ?? slice.get().devices.find(({ id }) => id === deviceId)?.name;
    drafts.update({ deviceId, deviceName, link: undefined });
  }

  // A lost connection has its own banner, and the list is asked for again when it is back.
  connection.onOpen(() => scan().catch(() => {}));

  return { ...slice, scan, selected, select };
}
