import { Session } from "@clplay/cl-core/native/run";
import { type Plan, planRun, totalBytes } from "@clplay/cl-core/plan";
import { deviceAt } from "../driver.ts";
import type { JobContext } from "../messages.ts";
import { builtProgram } from "../programs.ts";
import { type PlanJob, planned } from "./planning.ts";

export interface Repeats {
  least: number;
  most: number;
  /** Past the least, repeats stop when they have taken this long. */
  budgetMs: number;
}

/** Each repeat's times, one for each launch. */
export function repeatTimed(session: Session, { least, most, budgetMs }: Repeats): number[][] {
  const deadline = performance.now() + budgetMs;
  const samples = [];
  while (samples.length < least || (samples.length < most && performance.now() < deadline))
    samples.push(session.repeat());
  return samples;
}

/** Plans a job, and does some work with its buffers and kernels on the device. */
export function inSession<Result>(
  job: PlanJob,
  { allowMemory }: Pick<JobContext, "allowMemory">,
  work: (session: Session, setup: PlanJob["setup"]) => Result,
): Result {
  // Data files are read whole, once to propose and once to plan.
  allowMemory(Object.keys(job.files).length * 2 * 2 ** 30);
  const { setup, context } = planned(job);
  const plan: Plan = planRun(setup, job.steps, context);
  // The buffers, their copies for repeats, and a simulator's records of each access.
  allowMemory(totalBytes(plan.buffers) * (job.device.type === "simulator" ? 64 : 2));
  return Session.with(deviceAt(job.program.device), job.device, builtProgram(job.program).program, plan, (session) =>
    work(session, setup),
  );
}

export interface TimeJob extends PlanJob {
  repeats: Repeats;
}

/** The times of all launches together. Nothing is read back. */
export const time = (job: TimeJob, context: JobContext) =>
  inSession(job, context, (session) => {
    session.upload();
    session.prepareRepeats();
    return repeatTimed(session, job.repeats).map((times) => times.reduce((sum, milliseconds) => sum + milliseconds));
  });
