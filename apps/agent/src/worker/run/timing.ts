import { type KeptBuffers, Session } from "@clplay/cl-core/native/run";
import { type Plan, planRun, totalBytes } from "@clplay/cl-core/plan";
import { deviceAt } from "../driver.ts";
import type { JobContext } from "../messages.ts";
import { builtProgram, heldPrograms } from "../programs.ts";
import { type PlanJob, planned } from "./planning.ts";

export interface Repeats {
  least: number;
  most: number;
  /** Past the least, repeats stop when they have taken this long. */
  budgetMs: number;
}

/** Runs the plan again and again from its inputs. Of several steps the first is left out, as it often only sets up. */
function* timedSteps(session: Session): Generator<number[], never> {
  const { launches, steps } = session.plan;
  for (;;) {
    session.restore();
    if (steps > 1) session.step(launches, 0);
    for (let step = steps > 1 ? 1 : 0; step < steps; step++) yield session.step(launches, step);
  }
}

/** Each repeat's times, one for each launch. */
export function repeatTimed(session: Session, { least, most, budgetMs }: Repeats): number[][] {
  const deadline = performance.now() + budgetMs;
  const times = timedSteps(session);
  const samples = [];
  while (samples.length < least || (samples.length < most && performance.now() < deadline))
    samples.push(times.next().value);
  return samples;
}

const sweepBuffers: KeptBuffers = new Map();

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
  return Session.with(
    deviceAt(job.program.device),
    job.device,
    builtProgram(job.program).program,
    plan,
    (session) => work(session, setup),
    job.isOfSweep ? sweepBuffers : undefined,
  );
}

export interface TimeJob extends PlanJob {
  repeats: Repeats;
}

/** The times of all launches together. Nothing is read back. */
export function time(job: TimeJob, context: JobContext): number[] {
  const isWarm = heldPrograms().includes(job.program.key);
  return inSession(job, context, (session) => {
    session.upload();
    session.prepareRepeats();
    if (!isWarm) session.step(session.plan.launches, 0);
    return repeatTimed(session, job.repeats).map((times) => times.reduce((sum, milliseconds) => sum + milliseconds));
  });
}
