import { binaryOf, buildProgram, type DeviceAddress, listPlatforms, releaseProgram } from "@clplay/cl-core";
import { limits } from "@clplay/protocol/limits";
import type { ExportJob } from "../export/job.ts";
import { deviceAt, loadDriver } from "./driver.ts";
import type { JobContext } from "./messages.ts";
import { builtProgram, type ProgramJob, programFor } from "./programs.ts";
import type { RunEvents, RunJob } from "./run/execute.ts";
import type { PlanJob } from "./run/planning.ts";
import type { TimeJob } from "./run/timing.ts";

/** What a worker can do. The larger jobs load on need, to keep a worker's start short. */
export const jobs = {
  list(_: undefined) {
    const driver = loadDriver();
    return "failed" in driver ? driver : { ...driver, platforms: listPlatforms() };
  },

  /** Pays for a process's first build, which is several times slower than the later ones. */
  warmUp(device: DeviceAddress) {
    const text = "kernel void warm_up(global float *x) { x[get_global_id(0)] = 0; }";
    const { program } = buildProgram(deviceAt(device), { kind: "source", text }, "");
    if (program) releaseProgram(program);
  },

  build(job: ProgramJob, { showOutput }: JobContext) {
    showOutput(true);
    const { build } = programFor(job);
    // PoCL starts each line with the path of its copy of the source, in a folder that means nothing to the user.
    return { ...build, log: build.log.replaceAll(`${process.env.POCL_CACHE_DIR}/`, "").slice(0, limits.logBytes + 1) };
  },

  binary: (job: ProgramJob) => binaryOf(builtProgram(job).program),

  async report(device: DeviceAddress) {
    const { readReport } = await import("@clplay/cl-core/native/capabilities");
    return readReport(deviceAt(device));
  },

  plan: async (job: PlanJob) => (await import("./run/planning.ts")).planned(job).setup,

  export: async (job: ExportJob, context: JobContext) =>
    (await import("../export/job.ts")).writeHostProgram(job, context),

  run: async (job: RunJob, context: JobContext<RunEvents>) => (await import("./run/execute.ts")).execute(job, context),

  time: async (job: TimeJob, context: JobContext) => (await import("./run/timing.ts")).time(job, context),
};

export type Jobs = typeof jobs;
