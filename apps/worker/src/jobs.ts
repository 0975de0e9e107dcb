import { binaryOf, buildProgram, listPlatforms, releaseProgram, tryContext } from "@clplay/cl-core";
import type { JobEvents, JobName, JobParams, JobResult } from "@clplay/jobs/table";
import { limits } from "@clplay/protocol/limits";
import type { JobContext } from "./context.ts";
import { deviceAt, loadDriver, requireDriver } from "./driver.ts";
import { builtProgram, programFor } from "./programs.ts";

declare const CLPLAY_VERSION: string;

type Jobs = {
  [Name in JobName]: (
    params: JobParams<Name>,
    context: JobContext<JobEvents<Name>>,
  ) => JobResult<Name> | Promise<JobResult<Name>>;
};

/** The larger jobs load on need, to keep a worker's start short. */
export const jobs: Jobs = {
  list() {
    const driver = loadDriver();
    return "failed" in driver ? driver : { ...driver, platforms: listPlatforms() };
  },

  tryContext(device) {
    requireDriver();
    tryContext(device);
  },

  warmUp(device) {
    const text = "kernel void warm_up(global float *x) { x[get_global_id(0)] = 0; }";
    const { program } = buildProgram(deviceAt(device), { kind: "source", text }, "");
    if (program) releaseProgram(program);
  },

  build(job, { showOutput }) {
    showOutput(true);
    const { build } = programFor(job);
    // PoCL starts each line with the path of its copy of the source, in a folder that means nothing to the user.
    return { ...build, log: build.log.replaceAll(`${process.env.POCL_CACHE_DIR}/`, "").slice(0, limits.logBytes + 1) };
  },

  binary: (job) => binaryOf(builtProgram(job).program),

  launchBinary: async (job) => (await import("./launch-binary.ts")).launchBinary(job),

  async report(device) {
    const { reportAt } = await import("@clplay/cl-core/native/capabilities");
    requireDriver();
    return reportAt(device, `clplay ${CLPLAY_VERSION}`);
  },

  peaks: async (device) => (await import("./peaks/measure.ts")).measurePeaks(device),

  plan: async (job) => (await import("./run/planning.ts")).planned(job).setup,

  layouts: async (job) => (await import("./run/planning.ts")).allLayouts(job),

  export: async (job, context) => (await import("./host-program.ts")).writeHostProgram(job, context),

  references: async (job, context) => (await import("./run/execute.ts")).executeReferences(job, context),

  run: async (job, context) => (await import("./run/execute.ts")).execute(job, context),

  configurations: async (job) => (await import("./space.ts")).configurations(job),

  firstConfiguration: async (job) => (await import("./space.ts")).firstConfiguration(job),

  watch: async (job, context) => (await import("./watch/watch.ts")).watch(job, context),

  trace: async (job, context) => (await import("./trace/trace.ts")).trace(job, context),

  time: async (job, context) => (await import("./run/timing.ts")).time(job, context),
};
