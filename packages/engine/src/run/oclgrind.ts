import type { Judgement } from "@clplay/experiment/verdict";
import type { Check, ClplayError } from "@clplay/protocol";
import { OCLGRIND_CHECKS } from "@clplay/source/diagnostics";
import type { Target } from "../drivers/catalog.ts";
import type { Driver } from "../pool/driver.ts";
import type { WorkerPool } from "../pool/pool.ts";
import { isCrash } from "../pool/process.ts";
import type { Findings } from "./findings.ts";
import { type RunOrder, withDocument } from "./launchable.ts";

type Watches = NonNullable<Driver["watches"]>;
const variants = new WeakMap<WorkerPool, Map<string, WorkerPool>>();

/** Oclgrind reads its settings when it starts, so each choice of them takes workers of its own. */
export function watching({ device, pool }: Target, watches: Watches): Target {
  const known = variants.get(pool) ?? new Map<string, WorkerPool>();
  const variant = known.get(watches.join()) ?? pool.forDriver({ ...pool.driver, watches });
  variants.set(pool, known.set(watches.join(), variant));
  return { device, pool: variant };
}

/** An order for the simulator, as Check runs it. */
export function forCheck(order: RunOrder, watches: Watches = ["races", "uninitialised"]): RunOrder {
  // The optimiser removes some bad accesses, and moves others away from their lines.
  const options = `${order.project.document.options ?? ""} -cl-opt-disable`;
  return { ...withDocument(order, { options }), target: watching(order.target, watches) };
}

/**
 * Where to run again, if it was the watching that stopped a run. Following uninitialised values makes Oclgrind give up
 * on some right kernels, such as those that call sincos.
 */
export function watchingLess(target: Target, findings: Findings, errors: (ClplayError | undefined)[]) {
  if (errors.some((error) => error?.reason === "tooLargeToWatch")) return watching(target, []);
  const gaveUp = findings.summary().gaveUp || errors.some(isCrash);
  const { watches = [] } = target.pool.driver;
  return gaveUp && watches.includes("uninitialised")
    ? watching(
        target,
        watches.filter((what) => what === "races"),
      )
    : undefined;
}

const TOO_LARGE = "The buffers are too large for Oclgrind to look for races and uninitialised reads.";
const NOT_FOLLOWED = "Oclgrind cannot follow uninitialised values through this kernel.";
const ONLY_COPIED = "A struct with unset bytes is copied, and Oclgrind cannot tell a field from padding.";

/** What Oclgrind has found. It vouches for the rest only if it saw the kernels through to their end. */
export function judgeFindings(findings: Findings, { pool }: Target, isFinished: boolean): Judgement {
  const { failed, doubted, isWhole } = findings.summary();
  const { watches = ["races"] } = pool.driver;
  const checks = OCLGRIND_CHECKS.flatMap((name): Check[] => {
    if (failed.has(name)) return [{ name, outcome: "failed" }];
    if (!isFinished || !isWhole) return [];
    if ((name === "races" || name === "uninitialised") && !watches.includes(name))
      return [{ name, outcome: "skipped", reason: watches.length === 0 ? TOO_LARGE : NOT_FOLLOWED }];
    return [doubted.has(name) ? { name, outcome: "skipped", reason: ONLY_COPIED } : { name, outcome: "passed" }];
  });
  return { checks, diagnostics: findings.collect() };
}
