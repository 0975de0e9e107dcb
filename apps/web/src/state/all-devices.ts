import type { Device, EventsOf, Listeners, RunResult } from "@clplay/protocol";
import type { BuildVerdict } from "./builds.ts";
import type { Connection } from "./connection.ts";
import type { Devices } from "./devices.ts";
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

interface Needs {
  connection: Connection;
  jobs: Jobs;
  devices: Devices;
  program: Program;
}

export function createAllDevices({ connection, jobs, devices, program }: Needs) {
  const slice = createSlice<{ rows: DeviceRow[]; revision?: number; isRun?: boolean }>({ rows: [] });
  const nextRound = newestOnly();

  /** The chosen device comes first, so that it is the reference if its kernels finish. */
  function begin(isRun: boolean) {
    const { signal, ifNewest } = nextRound();
    const first = devices.selected();
    const all = devices.get().devices.toSorted((a, b) => Number(b === first) - Number(a === first));
    slice.set({ rows: all.map((device) => ({ device, log: "" })), revision: program.revision(), isRun });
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

  return { ...slice, build, run };
}
