import { type CaseTime, slowdownOf, timeOfRuns } from "@clplay/experiment/suite";
import { badInput, firstError, type RunResult, type Setup } from "@clplay/protocol";
import type { Engine } from "../engine.ts";
import { type RunOrder, withDocument } from "../run/launchable.ts";
import { type RunOptions, run } from "../run/run.ts";

const ROUNDS = 5;
/** A slowdown counts only if it comes each time, since a machine that others use has slow moments. */
const ATTEMPTS = 3;

export interface Timed {
  time: CaseTime;
  slowdown?: string;
}

/** Times a setup that has passed, and holds it against an earlier time. */
export async function timeCase(
  engine: Engine,
  order: RunOrder,
  setup: Setup,
  { before, percent, ...options }: RunOptions & { before?: CaseTime; percent: number },
): Promise<Timed> {
  const buffers = Object.entries(setup.buffers).map(([name, { expect: _, ...spec }]) => [name, spec]);
  const plain = withDocument(order, { launches: setup.launches, buffers: Object.fromEntries(buffers) });
  for (let attempt = 1; ; attempt++) {
    const results: RunResult[] = [];
    while (results.length < ROUNDS) {
      const result = await run(engine, plain, { ...options, check: false, watch: false, repeats: undefined });
      engine.store.forget(result.runId);
      if (!result.ok) throw badInput(`A timed run failed: ${firstError(result.diagnostics)}`);
      results.push(result);
    }
    const time = timeOfRuns(results);
    const slowdown = before && slowdownOf(time, before, percent, order.target.device);
    if (!slowdown || attempt === ATTEMPTS) return { time, slowdown };
  }
}
