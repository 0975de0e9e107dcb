import { setImmediate as tick } from "node:timers/promises";
import { expect, it } from "vitest";
import { withResolvers } from "../promises.ts";
import { Scheduler } from "./scheduler.ts";

const [cpu, otherCpu, gpu] = [
  { id: "a", type: "cpu" },
  { id: "b", type: "cpu" },
  { id: "c", type: "gpu" },
];
const patience = { waitMs: 60_000, attempts: 3 };

it("gives CPU devices one turn between them, and a GPU its own", async () => {
  const scheduler = new Scheduler();
  const [first, log] = [withResolvers(), []];
  const all = [
    scheduler.turnsOn(cpu).timed(() => first.promise),
    scheduler.turnsOn(otherCpu).timed(async () => log.push("other CPU")),
    scheduler.turnsOn(cpu).compiling(async () => log.push("compiler")),
    scheduler.turnsOn(gpu).timed(async () => log.push("GPU")),
  ];
  await tick();
  expect(log).toEqual(["GPU"]);
  first.reject(new Error("A failed turn ends like any other."));
  await Promise.allSettled(all);
  expect(log).toEqual(["GPU", "other CPU", "compiler"]);
});

it("times a CPU once the compilers have ended, and again if one starts meanwhile", async () => {
  const scheduler = new Scheduler();
  const build = withResolvers();
  let measures = 0;
  scheduler.cpuLoad.during(build.promise);
  const timing = scheduler.turnsOn(cpu).undisturbed(async () => {
    if (++measures === 1) await scheduler.cpuLoad.during(tick());
    return measures;
  }, patience);
  expect(await scheduler.turnsOn(gpu).undisturbed(async () => 0, patience)).toEqual({ result: 0, isDisturbed: false });
  await tick();
  expect(measures).toBe(0);
  build.resolve();
  expect(await timing).toEqual({ result: 2, isDisturbed: false });
});

it("does not wait for ever for a compiler that hangs, and says that it was there", async () => {
  const scheduler = new Scheduler();
  scheduler.cpuLoad.during(new Promise(() => {}));
  const timing = await scheduler.turnsOn(cpu).undisturbed(async () => 1, { waitMs: 1, attempts: 2 });
  expect(timing).toEqual({ result: 1, isDisturbed: true });
});
