import type { ClDocument, Device, EventsOf, Listeners, RunResult } from "@clplay/protocol";
import type { BuildVerdict } from "./builds.ts";
import type { Connection } from "./connection.ts";
import type { Devices } from "./devices.ts";
import type { Drafts } from "./drafts/current.ts";
import { type Jobs, whyEnded } from "./jobs.ts";
import { newestOnly } from "./newest.ts";
import type { Program } from "./program.ts";
import { createSlice } from "./slice.ts";

export interface DeviceRow {
  device: Device;
  log: string;
  verdict?: BuildVerdict;
  run?: RunResult;
  /** Why it has no result. */
  error?: string;
}

interface AllDevicesState {
  rows: DeviceRow[];
  revision?: number;
  /** Set after a run, which depends on more of the document than a build does. */
  ranDocument?: ClDocument;
  withSimulator: boolean;
}

interface Needs {
  drafts: Drafts;
  connection: Connection;
  jobs: Jobs;
  devices: Devices;
  program: Program;
}

export function createAllDevices({ connection, jobs, drafts, devices, program }: Needs) {
  const slice = createSlice<AllDevicesState>({ rows: [], withSimulator: false });
  const nextRound = newestOnly();

  /** The chosen device comes first, so that it is the reference if its kernels finish. */
  function begin(isRun: boolean) {
    const { signal, ifNewest } = nextRound();
    const first = devices.selected();
    const isWanted = (device: Device) =>
      !isRun || device === first || device.type !== "simulator" || slice.get().withSimulator;
    const all = devices
      .get()
      .devices.filter(isWanted)
      .toSorted((a, b) => Number(b === first) - Number(a === first));
    slice.set({
      rows: all.map((device) => ({ device, log: "" })),
      revision: program.revision(),
      ranDocument: isRun ? drafts.document() : undefined,
    });
    const update = ifNewest((id: string, change: (row: DeviceRow) => Partial<DeviceRow>) =>
      slice.set(({ rows }) => ({ rows: rows.map((row) => (row.device.id === id ? { ...row, ...change(row) } : row)) })),
    );
    return {
      all,
      superseded: signal,
      update,
      log: (id: string, text: string) => update(id, ({ log }) => ({ log: log + text })),
      fail: (id: string, error: unknown) => update(id, ({ verdict }) => (verdict ? {} : { error: whyEnded(error) })),
    };
  }

  async function build(): Promise<void> {
    if (!(await program.consentTo("build"))) return;
    const { all, superseded, update, log, fail } = begin(false);
    async function buildOn(device: Device, signal: AbortSignal) {
      const params = { ...program.buildParams(device), lane: "all devices" };
      const verdict = await connection.call("build", params, {
        signal,
        on: { log: ({ text }) => log(device.id, text) },
      });
      update(device.id, () => ({ verdict }));
    }
    await Promise.all(
      all.map((device) =>
        jobs.cancellable((signal) => buildOn(device, signal), superseded).catch((error) => fail(device.id, error)),
      ),
    );
  }

  async function run(): Promise<void> {
    if (!(await program.consentTo("run"))) return;
    const { all, superseded, update, log, fail } = begin(true);
    const { device: _, ...params } = program.runParams(all[0]);
    const ids = all.map(({ id }) => id);
    const on: Listeners<EventsOf<"runOnDevices">> = {
      log: ({ device, text }) => log(device, text),
      result: ({ result }) => update(result.device, () => ({ run: result, verdict: result.build })),
    };
    try {
      await jobs.cancellable(
        (signal) => connection.call("runOnDevices", { ...params, devices: ids, values: 0 }, { signal, on }),
        superseded,
      );
    } catch (error) {
      for (const id of ids) fail(id, error);
    }
  }

  drafts.onSwitch(() => {
    nextRound();
    slice.set({ rows: [], ranDocument: undefined });
  });

  return { ...slice, build, run };
}
