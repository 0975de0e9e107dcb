import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { randomWord } from "../data/index.ts";
import { scopeOf } from "../expression/index.ts";
import { configurationsOf, Lattice, search } from "./index.ts";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length / 2];

function* trialsOf(lattice, options, timeOf) {
  const batches = search(lattice, options);
  for (let next = batches.next(); !next.done; next = batches.next(next.value.map(timeOf))) yield* next.value;
}

/** Each `.csv` is what `clplay tune --budget 5000` measured for the document of its name, on an NVIDIA H200. */
it.each(["product", "convolution", "dedispersion"])(
  "comes within a twentieth of the best %s in at most half the trials of random sampling",
  (name) => {
    const { tune, defines, launches } = JSON.parse(fixture(`${name}.clplay.json`));
    const rows = fixture(`${name}.csv`).trim().split("\n").slice(1);
    const times = new Map(rows.map((row) => [row.replace(/,[^,]*$/, ""), Number(row.split(",").at(-1)) || undefined]));
    const timeOf = (trial) => times.get([...Object.values(trial.defines), trial.local.join("x")].join());
    const goal = 1.05 * Math.min(...[...times.values()].filter(Boolean));
    const space = { spec: { ...tune, budget: 5000 }, locals: tune.local, scope: scopeOf(defines) };
    const all = configurationsOf(space).configurations;
    expect([all.length, all.length >= 1000]).toEqual([times.size, true]);

    const lattice = new Lattice(space);
    const start = lattice.placesWith(space.scope).find(({ local }) => String(local) === String(launches[0].local));
    function needed(trials) {
      let count = 0;
      for (const trial of trials) if (++count && timeOf(trial) <= goal) return count;
    }
    const [searched, sampled] = [[], []];
    for (let seed = 0; seed < 100; seed++) {
      searched.push(needed(trialsOf(lattice, { sample: all, start, seed }, timeOf)));
      const lots = all.map((trial, at) => [randomWord(1000 + seed, at), trial]).sort(([a], [b]) => a - b);
      sampled.push(needed(lots.map(([, trial]) => trial)));
    }
    expect(median(searched)).toBeLessThanOrEqual(median(sampled) / 2);
  },
);

it("finds the best of a space too large to list, within its constraints and budget, the same way each time", () => {
  const values = [...Array(32).keys()].map((at) => (at * 13) % 32);
  const spec = { defines: { A: values, B: values, C: values, D: values }, constraints: ["A != B"], budget: 150 };
  const space = { spec, locals: [null], scope: scopeOf({}) };
  const sample = configurationsOf(space).configurations;
  const timeOf = ({ defines: { A, B, C, D } }) => (D > 27 ? undefined : 10 + Math.hypot(A - 9, B - 10, C - 20, D - 3));
  const [first, second] = [0, 1].map(() => [...trialsOf(new Lattice(space), { sample }, timeOf)]);
  expect(second).toEqual(first);
  expect(new Set(first.map((trial) => JSON.stringify(trial))).size).toBe(150);
  expect(first.filter(({ defines }) => defines.A === defines.B)).toEqual([]);
  expect(Math.min(...first.map(timeOf).filter(Boolean))).toBeLessThanOrEqual(11);
});

it("spends its budget where nothing is right", () => {
  const space = { spec: { defines: { A: [...Array(30).keys()] }, budget: 20 }, locals: [null], scope: scopeOf({}) };
  const sample = configurationsOf(space).configurations;
  const trials = [...trialsOf(new Lattice(space), { sample }, () => undefined)];
  expect(new Set(trials.map(({ defines }) => defines.A)).size).toBe(20);
});
