import { judgeAgreement, referenceAmong, withJudgement } from "@clplay/experiment/verdict";
import type { Device, RunResult, Tolerance } from "@clplay/protocol";
import type { Engine } from "../engine.ts";
import type { RunOrder } from "./launchable.ts";
import { buildToRun, type RunOptions, runBuilt } from "./run.ts";
import { withSharedPlan } from "./shared-plan.ts";

export interface DevicesOptions extends Omit<RunOptions, "on"> {
  /** How far the devices may differ. With none, floats may differ as right programs do. */
  tolerance?: Tolerance;
  listenersFor?(device: Device): RunOptions["on"];
}

async function heldAgainst({ store }: Engine, result: RunResult, reference?: RunResult, tolerance?: Tolerance) {
  if (!result.runId || !reference?.runId) return result;
  const compared = await store.compare({ runId: result.runId, against: reference.runId, tolerance });
  const agreement = { ...compared, reference: reference.device };
  return withJudgement({ ...result, agreement }, judgeAgreement(result.buffers, compared.buffers));
}

/** Builds side by side, and runs in the order given. Each result comes as soon as it is known. */
export async function* runOnDevices(
  engine: Engine,
  orders: RunOrder[],
  { tolerance, listenersFor, ...shared }: DevicesOptions,
): AsyncGenerator<RunResult> {
  const optionsFor = ({ target }: Pick<RunOrder, "target">) => ({ ...shared, on: listenersFor?.(target.device) });
  const builds = await Promise.all(orders.map((order) => buildToRun(engine, order, optionsFor(order))));
  const results: RunResult[] = [];
  for (const build of await withSharedPlan(engine, builds, shared)) {
    const own = await runBuilt(engine, build, optionsFor(build));
    const result = await heldAgainst(engine, own, referenceAmong(results), tolerance);
    results.push(result);
    yield result;
  }
}
