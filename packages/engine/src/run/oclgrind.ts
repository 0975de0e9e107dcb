import type { Judgement } from "@clplay/experiment/verdict";
import { type Check, ClplayError } from "@clplay/protocol";
import { OCLGRIND_CHECKS } from "@clplay/source/diagnostics";
import type { Target } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";
import type { WorkerPool } from "../pool/pool.ts";
import type { Findings } from "./findings.ts";
import { type RunOrder, withDocument } from "./launchable.ts";

export async function simulatorOf({ catalog }: Engine): Promise<Target> {
  const target = await catalog.find(({ type }) => type === "simulator");
  if (target) return target;
  const message =
    "Check needs Oclgrind, which is not installed. On Debian and Ubuntu: `sudo apt-get install oclgrind`.";
  throw new ClplayError("notFound", message, "missingTool");
}

/** Oclgrind reads its settings when it starts, so following uninitialised values takes workers of its own. */
const followers = new WeakMap<WorkerPool, WorkerPool>();

/** An order for the simulator, as Check runs it. */
export function forCheck(order: RunOrder): RunOrder {
  const { device, pool } = order.target;
  const follower = followers.get(pool) ?? pool.forDriver({ ...pool.driver, followsUninitialised: true });
  followers.set(pool, follower);
  // The optimiser removes some bad accesses, and moves others away from their lines.
  const options = `${order.project.document.options ?? ""} -cl-opt-disable`;
  return { ...withDocument(order, { options }), target: { device, pool: follower } };
}

const NOT_FOLLOWED = "Oclgrind cannot follow uninitialised values through this kernel.";
const ONLY_COPIED = "A struct with unset bytes is copied, and Oclgrind cannot tell a field from padding.";

/** What Oclgrind has found. It vouches for the rest only if it saw the kernels through to their end. */
export function judgeFindings(findings: Findings, { pool }: Target, isFinished: boolean): Judgement {
  const { failed, doubted, isWhole } = findings.summary();
  const checks = OCLGRIND_CHECKS.flatMap((name): Check[] => {
    if (failed.has(name)) return [{ name, outcome: "failed" }];
    if (!isFinished || !isWhole) return [];
    if (name === "uninitialised" && !pool.driver.followsUninitialised)
      return [{ name, outcome: "skipped", reason: NOT_FOLLOWED }];
    return [doubted.has(name) ? { name, outcome: "skipped", reason: ONLY_COPIED } : { name, outcome: "passed" }];
  });
  return { checks, diagnostics: findings.collect() };
}
