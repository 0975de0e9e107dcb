import { type Device, messageOf, type ResultOf, type RunResult } from "@clplay/protocol";
import { create } from "zustand";
import { call } from "@/agent/connection.ts";
import { oneAtATime } from "@/agent/jobs.ts";
import { selectedDevice, useDevices } from "../devices/store.ts";
import { consentTo } from "../share/consent.tsx";
import { buildParams, runParams, useRevision } from "./input.ts";
import type { Verdict } from "./store.ts";

export interface DeviceRow {
  device: Device;
  log: string;
  verdict?: Verdict;
  run?: RunResult;
  agreement?: ResultOf<"compare">;
  /** Why it has no result. */
  error?: string;
}

export const useAllDevices = create<{ rows: DeviceRow[]; revision?: number; isRun?: boolean }>(() => ({ rows: [] }));

const onlyNewest = oneAtATime();

type Update = (changes: Partial<DeviceRow>) => void;

/** The chosen device comes first, and the others' results are held against it. */
function onEachDevice(isRun: boolean, work: (device: Device, update: Update, signal: AbortSignal) => Promise<void>) {
  const first = selectedDevice();
  const devices = useDevices.getState().devices.toSorted((a, b) => Number(b === first) - Number(a === first));
  return onlyNewest((signal, isNewest) => {
    useAllDevices.setState({
      rows: devices.map((device) => ({ device, log: "" })),
      revision: useRevision.getState(),
      isRun,
    });
    const updateOf =
      (device: Device): Update =>
      (changes) =>
        isNewest() &&
        useAllDevices.setState(({ rows }) => ({
          rows: rows.map((row) => (row.device === device ? { ...row, ...changes } : row)),
        }));
    return Promise.all(
      devices.map((device) =>
        work(device, updateOf(device), signal).catch((error) => updateOf(device)({ error: messageOf(error) })),
      ),
    );
  });
}

function logInto(update: Update) {
  let log = "";
  return ({ text }: { text: string }) => {
    log += text;
    update({ log });
  };
}

export async function buildOnAllDevices(): Promise<void> {
  if (!(await consentTo("build"))) return;
  await onEachDevice(false, async (device, update, signal) =>
    update({
      verdict: await call(
        "build",
        { ...buildParams(device), lane: "all devices" },
        { signal, on: { log: logInto(update) } },
      ),
    }),
  );
}

export async function runOnAllDevices(): Promise<void> {
  if (!(await consentTo("run"))) return;
  let reference: Promise<RunResult> | undefined;
  let cpuIsFree: Promise<unknown> = Promise.resolve();
  await onEachDevice(true, async (device, update, signal) => {
    const params = { ...runParams(device), values: 0 };
    const start = () => call("run", params, { signal, on: { log: logInto(update) } });
    // Devices that share the processor would spoil each other's times.
    const running = device.type === "gpu" ? start() : cpuIsFree.then(start, start);
    if (device.type !== "gpu") cpuIsFree = running;
    reference ??= running;
    const run = await running;
    update({ run, verdict: run.build });
    const { runId: against } = await reference.catch(() => ({ runId: undefined }));
    if (run.runId && against && running !== reference)
      update({ agreement: await call("compare", { runId: run.runId, against }, { signal }) });
  });
}
