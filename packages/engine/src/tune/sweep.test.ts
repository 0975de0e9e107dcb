import { setImmediate as tick } from "node:timers/promises";
import { leadersOf } from "@clplay/experiment/tuning";
import { expect, it } from "vitest";
import { Scheduler } from "../scheduling/scheduler.ts";
import { Sweep } from "./sweep.ts";

/** Twelve programs of two sizes each, on runners that note what went on beside what. A trial takes P + 1 ms. */
async function sweepOn(isGpu, readiness) {
  const active = [];
  const seen = { log: [], besideTiming: new Set(), builders: new Map() };
  const during = async (kind, ticks) => {
    seen.log.push(kind);
    if (kind === "time") for (const other of active) seen.besideTiming.add(other);
    else if (active.includes("time")) seen.besideTiming.add(kind);
    active.push(kind);
    for (let at = 0; at < ticks; at++) await tick();
    active.splice(active.indexOf(kind), 1);
  };
  const runner = (name) => ({
    build({ defines }) {
      expect(seen.builders.has(defines.P)).toBe(false);
      seen.builders.set(defines.P, name);
      return during("build", 20 + 3 * Number(defines.P));
    },
    check({ defines }) {
      expect([seen.builders.get(defines.P), seen.log.includes("started")]).toEqual([name, true]);
      return during("check", 2);
    },
    async time({ defines, local }) {
      expect(seen.builders.get(defines.P)).toBe(name);
      await during("time", 2);
      return [Number(defines.P) + local[0]];
    },
  });
  const configurations = [...Array(24).keys()].map((at) => ({
    defines: { P: String(at >> 1) },
    local: [1 + (at % 2)],
  }));
  const sweep = new Sweep(new Scheduler().turnsOn({ id: "device", type: isGpu ? "gpu" : "cpu" }));
  await sweep.survey(configurations, {
    first: runner("first"),
    started: during("start", 5).then(() => seen.log.push("started")),
    sharesStart: ({ defines }) => defines.P === "7",
    helpers: readiness.map((ready, at) => ({ runner: runner(`helper ${at}`), ready })),
  });
  await sweep.finals();
  await sweep.settleWinner();
  return { ...seen, trials: [...sweep.trials.values()] };
}

it("on a CPU times with nothing beside it, and repeats only the leaders", async () => {
  const { log, besideTiming, builders, trials } = await sweepOn(false, [Promise.resolve(true), Promise.resolve(false)]);
  expect([...besideTiming]).toEqual([]);
  expect(log.indexOf("build")).toBeLessThan(log.indexOf("started"));
  expect([builders.get("7"), new Set(builders.values())]).toEqual(["first", new Set(["first", "helper 0"])]);
  expect(leadersOf(trials).best).toMatchObject({ defines: { P: "0" }, local: [1] });
  expect(trials.filter(({ count }) => count === 1)).toHaveLength(23);
});

it("on a GPU times beside builds but no other kernel, and does not wait for a worker that is slow to start", async () => {
  const { besideTiming, trials } = await sweepOn(true, [Promise.resolve(true), new Promise(() => {})]);
  expect([...besideTiming]).toEqual(["build"]);
  expect(trials.filter(({ outcome }) => outcome === "timed")).toHaveLength(24);
});

it("times a trial that the finals left out, if it ends up with the least median", async () => {
  // The first has one lucky sample, which keeps the second out of every round.
  const times = [[1, 9, 9], [4]];
  const runner = { build() {}, check() {}, time: async ({ index }) => [times[index].shift() ?? [9, 4][index]] };
  const sweep = new Sweep(new Scheduler().turnsOn({ id: "device", type: "gpu" }));
  const configurations = [1, 2].map((size) => ({ defines: {}, local: [size] }));
  await sweep.survey(configurations, {
    first: runner,
    started: Promise.resolve(),
    sharesStart: () => true,
    helpers: [],
  });
  await sweep.finals();
  expect(sweep.trials.get(1).count).toBe(1);
  await sweep.settleWinner();
  expect(leadersOf([...sweep.trials.values()]).best.index).toBe(1);
  expect(sweep.trials.get(1)).toMatchObject({ finalist: true, count: 4 });
});
