import { beforeAll, expect, it } from "vitest";
import { sandboxForFile, startAgent } from "../../testing/builds.ts";
import { plantedDocument, plantedKernel } from "../../testing/planted-kernels.ts";
import { range } from "../../testing/running.ts";

/** More seeds make a trial of it: `PLANTED=400 npx vitest run planted`. */
const SEEDS = Number(process.env.PLANTED ?? (process.env.THOROUGH ? 80 : 32));
const BATCH = 8;

const [sandbox, withoutSimulator] = [sandboxForFile(), sandboxForFile()];
withoutSimulator.env.CLPLAY_OCLGRIND = "";
const ask = {};

beforeAll(async () => {
  const { client, pocl, oclgrind } = await startAgent(sandbox);
  const alone = await (await withoutSimulator.serve()).connect();
  ask.simulator = (document) =>
    client.call("run", { device: oclgrind.id, document, check: true, repeats: 0, values: 0 });
  ask.device = (document) => alone.call("run", { device: pocl.id, document, check: true, repeats: 0, values: 0 });
});

function* batches(count, isFaulty) {
  for (let first = 0; first < count; first += BATCH)
    yield plantedDocument(range(BATCH, (at) => plantedKernel(first + at, isFaulty)));
}

/** The lines of a kernel that a result has errors at, with the other lines of its races. */
const linesIn = ({ diagnostics }, { first, last }) =>
  diagnostics
    .filter(({ severity, line }) => severity !== "warning" && line >= first && line <= last)
    .map(({ line }) => line);

it("raises no alarm on the right kernels", { timeout: SEEDS * 10_000 }, async () => {
  for (const { document } of batches(SEEDS / 4, false)) {
    const { verdict, diagnostics } = await ask.device(document);
    expect([verdict, diagnostics.filter(({ stage, line }) => stage === "run" && line)]).toEqual(["passed", []]);
  }
});

it("finds the planted faults on the device alone, at the lines where Oclgrind does", {
  timeout: SEEDS * 10_000,
}, async () => {
  const rows = [];
  for (const { document, placed } of batches(SEEDS, true)) {
    const [own, other] = await Promise.all([ask.device(document), ask.simulator(document)]);
    for (const kernel of placed) {
      const [found, confirmed] = [linesIn(own, kernel), linesIn(other, kernel)];
      const isAtOclgrinds = found.some((line) => confirmed.includes(line));
      rows.push({ ...kernel, found, confirmed, isAtOclgrinds, isAtPlanted: found.includes(kernel.planted) });
    }
  }
  const held = rows.filter(({ confirmed }) => confirmed.length > 0);
  const elsewhere = held.filter(({ isAtOclgrinds }) => !isAtOclgrinds);
  if (process.env.PLANTED)
    console.log(
      rows.length,
      "planted;",
      held.length,
      "found by Oclgrind; not at its line:",
      elsewhere.map(({ seed, kind, found, confirmed, planted }) => ({ seed, kind, found, confirmed, planted })),
    );
  expect(new Set(rows.map(({ kind }) => kind)).size).toBe(6);
  // Oclgrind does not look for a division by zero, and reports an uninitialised value where it is stored.
  expect(rows.filter(({ isAtOclgrinds, isAtPlanted }) => !isAtOclgrinds && !isAtPlanted)).toEqual([]);
  expect(held.length).toBeGreaterThan(0.8 * rows.length);
});
