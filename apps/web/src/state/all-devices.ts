import { type Device, messageOf, type ResultOf, type RunResult } from "@clplay/protocol";
import type { Verdict } from "./builds.ts";
import type { Connection } from "./connection.ts";
import type { Devices } from "./devices.ts";
import type { Jobs } from "./jobs.ts";
import { newestOnly } from "./newest.ts";
import type { Program } from "./program.ts";
import { createSlice } from "./slice.ts";

export interface DeviceRow {
  device: Device;
  log: string;
  verdict?: Verdict;
  run?: RunResult;
  agreement?: ResultOf<"compare">;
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

  type Update = (changes: Partial<DeviceRow>) => void;

  /** The chosen device comes first, and the others' results are held against it. */
  function onEachDevice(isRun: boolean, job: (device: Device, update: Update, signal: AbortSignal) => Promise<void>) {
    const first = devices.selected();
    const turn = nextRound();
    const all = devices.get().devices.toSorted((a, b) => Number(b === first) - Number(a === first));
    return jobs.cancellable((signal) => {
      slice.set({
        rows: all.map((device) => ({ device, log: "" })),
        revision: program.revision(),
        isRun,
      });
      const updateOf = (device: Device): Update =>
        turn.ifNewest((changes) =>
          slice.set(({ rows }) => ({
            rows: rows.map((row) => (row.device === device ? { ...row, ...changes } : row)),
          })),
        );
      return Promise.all(
        all.map((device) =>
          job(device, updateOf(device), signal).catch((error) => updateOf(device)({ error: messageOf(error) })),
        ),
      );
    }, turn.signal);
  }

  function logInto(update: Update) {
    let log = "";
    return ({ text }: { text: string }) => {
      log += text;
      update({ log });
    };
  }

  async function build(): Promise<void> {
    if (!(await program.consentTo("build"))) return;
    await onEachDevice(false, async (device, update, signal) =>
      update({
        verdict: await connection.call(
          "build",
          { ...program.buildParams(device), lane: "all devices" },
          { signal, on: { log: logInto(update) } },
        ),
      }),
    );
  }

  async function run(): Promise<void> {
    if (!(await program.consentTo("run"))) return;
    let reference: Promise<RunResult> | undefined;
    let cpuIsFree: Promise<unknown> = Promise.resolve();
    await onEachDevice(true, async (device, update, signal) => {
      const params = { ...program.runParams(device), values: 0 };
      const start = () => connection.call("run", params, { signal, on: { log: logInto(update) } });
      // Devices that share the processor would spoil each other's times.
      const running = device.type === "gpu" ? start() : cpuIsFree.then(start, start);
      if (device.type !== "gpu") cpuIsFree = running;
      reference ??= running;
      const run = await running;
      update({ run, verdict: run.build });
      const { runId: against } = await reference.catch(() => ({ runId: undefined }));
      if (run.runId && against && running !== reference)
        update({ agreement: await connection.call("compare", { runId: run.runId, against }, { signal }) });
    });
  }

  return { ...slice, build, run };
}
