import { totalmem } from "node:os";
import { type Plan, planRun, totalBytes } from "@clplay/experiment/plan";
import type { PlanJob, Repeats, TimeJob } from "@clplay/jobs/run";
import type { Device } from "@clplay/protocol";
import { ClplayError } from "@clplay/protocol/errors";
import type { JobContext } from "../context.ts";
import { deviceAt } from "../driver.ts";
import { builtProgram, heldPrograms } from "../programs.ts";
import { type KeptBuffers, LoadedPlan } from "./loaded-plan.ts";
import { planned } from "./planning.ts";

/** Runs the plan from its inputs. Each launch's time is its mean over all steps, since late ones may be the slow ones. */
function timedRun(loaded: LoadedPlan): number[] {
  const { launches, steps } = loaded.plan;
  loaded.restore();
  let means = launches.map(() => 0);
  for (let step = 0; step < steps; step++)
    means = loaded.step(launches, step).map((time, at) => (means[at] ?? 0) + time / steps);
  return means;
}

/** Each repeat's times, one for each launch. */
export function repeatTimed(loaded: LoadedPlan, { least, most, budgetMs }: Repeats): number[][] {
  const deadline = performance.now() + budgetMs;
  const samples = [];
  while (samples.length < least || (samples.length < most && performance.now() < deadline))
    samples.push(timedRun(loaded));
  return samples;
}

/** The buffers and their copies for repeats or, to find races, a simulator's records of the accesses to each byte. */
function memoryFor({ buffers }: Plan, { type }: Device): number {
  if (type !== "simulator" || !process.env.OCLGRIND_DATA_RACES) return 2 * totalBytes(buffers);
  const bytes = 64 * totalBytes(buffers);
  if (bytes <= Math.min(8 * 2 ** 30, totalmem() / 2)) return bytes;
  throw new ClplayError("limit", "The buffers are too large for Oclgrind to watch.", "tooLargeToWatch");
}

const sweep: { id?: string; buffers: KeptBuffers } = { buffers: new Map() };

function keptFor({ sweepId }: PlanJob): KeptBuffers | undefined {
  if (sweepId !== sweep.id) {
    for (const memory of sweep.buffers.values()) memory.release();
    Object.assign(sweep, { id: sweepId, buffers: new Map() });
  }
  return sweepId === undefined ? undefined : sweep.buffers;
}

/** Plans a job, and does some work with its buffers and kernels on the device. */
export function withLoadedPlan<Result>(
  job: PlanJob,
  { allowMemory }: Pick<JobContext, "allowMemory">,
  work: (loaded: LoadedPlan, setup: PlanJob["setup"]) => Result,
): Result {
  // Data files are read whole, once to propose and once to plan.
  allowMemory(Object.keys(job.files).length * 2 * 2 ** 30);
  const { setup, context } = planned(job);
  const plan: Plan = planRun(setup, job.steps, context);
  allowMemory(memoryFor(plan, job.device));
  return LoadedPlan.with(
    deviceAt(job.program.device),
    job.device,
    builtProgram(job.program).program,
    plan,
    (loaded) => work(loaded, setup),
    keptFor(job),
  );
}

/** Nothing is read back. */
export function time(job: TimeJob, context: JobContext): number[][] {
  const isWarm = heldPrograms().includes(job.program.key);
  return withLoadedPlan(job, context, (loaded) => {
    loaded.upload();
    loaded.prepareRepeats();
    if (!isWarm) loaded.step(loaded.plan.launches, 0);
    return repeatTimed(loaded, job.repeats);
  });
}
