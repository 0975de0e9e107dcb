import { type Device, type DeviceList, deviceForHint, matchesHint } from "@clplay/protocol";
import { create } from "zustand";
import { call } from "@/agent/connection.ts";
import { prefer, usePreferences } from "../shell/preferences.ts";
import { currentWork, updateWork, useWork } from "../work/store.ts";
import type { Work } from "../work/work.ts";

/** `isComplete` is false while a driver has yet to answer. */
export const useDevices = create<DeviceList & { isComplete: boolean }>(() => ({
  devices: [],
  problems: [],
  isComplete: false,
}));

export async function listDevices(rescan = false): Promise<void> {
  // A list that is there already stays until the new one is whole, so that the choice does not jump about.
  const isFirst = useDevices.getState().devices.length === 0;
  useDevices.setState({ isComplete: false });
  const list = await call("devices", { rescan }, { on: { found: (found) => isFirst && useDevices.setState(found) } });
  useDevices.setState({ ...list, isComplete: true });
}

/** The user's choice for this work, else the document's device, else their last choice, else the default. */
function deviceFor(
  { deviceId, document }: Work,
  { devices, isComplete }: ReturnType<typeof useDevices.getState>,
): Device | undefined {
  const byId = (id?: string) => devices.find((device) => device.id === id);
  const hint = document.device;
  const chosen = byId(deviceId) ?? (hint ? undefined : byId(usePreferences.getState().deviceId));
  const fallback = deviceForHint(devices, hint);
  const isSure =
    isComplete || (!deviceId && fallback && (hint ? matchesHint(fallback, hint) : fallback.type !== "simulator"));
  return chosen ?? (isSure ? fallback : undefined);
}

export const selectedDevice = () => deviceFor(currentWork(), useDevices.getState());

export function useSelectedDevice(): Device | undefined {
  const list = useDevices();
  return useWork(({ work }) => deviceFor(work, list));
}

export function selectDevice(deviceId: string): void {
  prefer({ deviceId });
  updateWork({ deviceId, link: undefined });
}
