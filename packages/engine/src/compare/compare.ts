import { randomUUID } from "node:crypto";
import { sum, summarize } from "@clplay/experiment/data";
import { kernelNamed, sizeOf, withLocalSize } from "@clplay/experiment/plan";
import { LEAST_ROUNDS, MOST_ROUNDS, speedupOf } from "@clplay/experiment/variants";
import { removeFolder, scratchFolder } from "@clplay/jobs/scratch";
import {
  type CallOptions,
  ClplayError,
  type EventsOf,
  isErrorOf,
  type ParamsOf,
  type VariantResult,
  type VariantsResult,
} from "@clplay/protocol";
import { type Target, targetFor } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";
import { sideOf } from "../run/same-inputs.ts";
import type { Turns } from "../scheduling/turns.ts";
import { FINAL_ROUND } from "../tune/sweep.ts";
import { ownPool, refuseSimulator } from "../tune/sweep-workers.ts";
import { AS_IT_STANDS } from "../tune/trial-runner.ts";
import type { Checked } from "./attempt.ts";
import { checkAgainst, checkFirst } from "./checking.ts";
import { buildVariants, type VariantOptions, type VariantOrder } from "./variants.ts";

export interface CompareOptions
  extends VariantOptions,
    CallOptions<EventsOf<"compareVariants">>,
    Pick<ParamsOf<"compareVariants">, "tolerance" | "scratch"> {}

/** As many programs as a worker keeps. In one worker, all variants also run on the very same memory. */
const VARIANTS_PER_WORKER = 8;
/** Past the least rounds, more are made only within this time. */
const TIMING_MS = 3000;

interface Entry extends Checked {
  order: VariantOrder;
  /** The samples of each. */
  rounds: number[][];
}

function resourcesOf({ built, execution }: Checked): Pick<VariantResult, "launches" | "registers" | "localBytes"> {
  if (!built || !execution) return { launches: [] };
  const { launches, setup } = execution;
  const kernels = launches.map(({ kernel }) => kernelNamed(built.kernels, kernel));
  const registers = kernels.flatMap((kernel) => kernel?.registers ?? []);
  const localBytes = launches.map(({ local }, at) => {
    const scope = withLocalSize(sideOf(built).scope, local);
    const passed = setup.launches[at]?.args?.map((argument) => sizeOf(argument.localBytes ?? 0, scope, 0));
    return sum([kernels[at]?.localMemoryBytes ?? 0, ...(passed ?? [])]);
  });
  return {
    launches,
    localBytes: Math.max(...localBytes),
    ...(registers.length > 0 && { registers: Math.max(...registers) }),
  };
}

function resultOf(entry: Entry, first?: Entry): VariantResult {
  const { order, failure, rounds, diagnostics } = entry;
  const file = order.file ?? order.project.document.main;
  const untimed = {
    name: order.name,
    file,
    ok: !failure,
    medianMs: null,
    speedup: null,
    ...resourcesOf(entry),
    ...(!failure && entry.counts),
    diagnostics,
  };
  if (failure || rounds.length === 0) return { ...untimed, outcome: "checked", ...failure };
  const gain = entry === first ? { speedup: 1 } : first && !first.failure && speedupOf(rounds, first.rounds);
  return { ...untimed, outcome: "timed", ...summarize(rounds.flat()), ...gain };
}

/** Each round starts with another variant, so that none always comes after the same one or first. */
async function timeInTurns(turns: Turns, entries: Entry[], tell: () => void): Promise<void> {
  const deadline = performance.now() + TIMING_MS;
  for (let round = 0; round < MOST_ROUNDS && (round < LEAST_ROUNDS || performance.now() < deadline); round++) {
    const right = entries.filter(({ failure }) => !failure);
    const start = round % right.length;
    await turns.timed(async () => {
      for (const entry of [...right.slice(start), ...right.slice(0, start)]) {
        const times = await entry.runner?.time(AS_IT_STANDS, FINAL_ROUND);
        if (Array.isArray(times)) entry.rounds.push(times);
        else entry.failure = times;
      }
    });
    tell();
  }
}

/** Runs variants on the first's inputs, checks them against it and times them. When cancelled, it returns what it knows. */
export async function compareVariants(
  engine: Engine,
  orders: VariantOrder[],
  wanted: Target,
  options: CompareOptions,
): Promise<VariantsResult> {
  const { device } = wanted;
  refuseSimulator(device);
  const end = new AbortController();
  const signal = AbortSignal.any([end.signal, ...(options.signal ? [options.signal] : [])]);
  const targets = new Map<string, Target>();
  function targetOf(at: number, { project }: VariantOrder): Target {
    const key = `${Math.floor(at / VARIANTS_PER_WORKER)} ${project.isTrusted}`;
    const own = targets.get(key) ?? { ...wanted, pool: ownPool(targetFor(project, wanted), 0, signal).pool };
    targets.set(key, own);
    return own;
  }
  const entries: Entry[] = [];
  const known = () => ({ device: device.id, results: entries.map((entry) => resultOf(entry, entries[0])) });
  const folder = scratchFolder("compare");
  try {
    const variants = await buildVariants(engine, orders, targetOf, { ...options, signal });
    const tell = () => options.on?.known?.({ ...known(), total: variants.length });
    const scratch = [...(orders[0]?.project.document.tune?.scratch ?? []), ...(options.scratch ?? [])];
    const checking = { ...options, on: undefined, signal, folder, scratch, sweepId: randomUUID() };
    const hasOwnSizes = variants[0]?.build.project.document.launches?.every(({ global }) => global) ?? false;
    for (const variant of variants) {
      const [first] = entries;
      const { built, execution, used } = first ?? {};
      const checked: Checked = !first
        ? await checkFirst(engine, variant, checking)
        : first.failure || !built || !execution
          ? {
              failure: { outcome: "invalid", message: `It cannot be checked, since ${first.order.name} failed.` },
              diagnostics: [],
            }
          : await checkAgainst(
              engine,
              variant,
              { name: first.order.name, built, execution, used, hasOwnSizes },
              checking,
            );
      entries.push({ ...checked, order: variant.order, rounds: [] });
      tell();
    }
    await timeInTurns(engine.scheduler.turnsOn(device), entries, tell);
  } catch (error) {
    if (!isErrorOf(error, "cancelled")) throw error;
  } finally {
    end.abort(new ClplayError("cancelled", "The comparison has ended."));
    removeFolder(folder);
  }
  return known();
}
