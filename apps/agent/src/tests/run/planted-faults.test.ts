import { agreementOf } from "@clplay/experiment/verdict";
import fc from "fast-check";
import { expect, it } from "vitest";
import { FAULTS, plantedDocuments, RIGHT } from "../../testing/planted-faults.ts";
import { sharedAgent } from "../../testing/running.ts";

const agent = sharedAgent();
const SETTINGS = { seed: 1, numRuns: process.env.THOROUGH ? 16 : 4, endOnFailure: true };
const VARIANTS = Object.entries({ backwards: RIGHT.backwards, ...FAULTS });
const OUTCOMES = { backwards: "passed", droppedTerm: "failed", shiftedIndex: "failed", wrongField: "failed" };

it("no planted fault matches an earlier run or a reference kernel, and another order of the sum does", async () => {
  await fc.assert(
    fc.asyncProperty(plantedDocuments, async (document) => {
      const { runId: against } = await agent.passing(document);
      const out = { ...document.buffers.out, expect: { reference: [{ kernel: "right" }], rel: 1e-4 } };
      const outcomes = {};
      for (const [name, VARIANT] of VARIANTS) {
        const variant = { ...document, defines: { VARIANT }, buffers: { ...document.buffers, out } };
        const result = await agent.run(variant, { watch: false });
        if (name in FAULTS) expect(result.buffers.out.check.ok).toBe(false);
        const { buffers } = await agent.client.call("compare", { runId: result.runId, against });
        outcomes[name] = agreementOf(result.buffers, buffers).outcome;
      }
      expect(outcomes).toEqual(OUTCOMES);
    }),
    SETTINGS,
  );
}, 300_000);

it("no planted fault agrees with another device, and another order of the sum does", async () => {
  await fc.assert(
    fc.asyncProperty(plantedDocuments, async ({ defines: _, ...document }) => {
      const verdicts = {};
      for (const [name, variant] of VARIANTS) {
        const platformOptions = { pocl: "-DVARIANT=0", oclgrind: `-DVARIANT=${variant}` };
        const params = {
          devices: [agent.pocl.id, agent.oclgrind.id],
          document: { ...document, platformOptions },
          repeats: 0,
          watch: false,
        };
        const { results } = await agent.client.call("runOnDevices", params);
        expect(results[1].runId).toBeDefined();
        verdicts[name] = results[1].verdict;
      }
      expect(verdicts).toEqual(OUTCOMES);
    }),
    { ...SETTINGS, seed: 2, numRuns: 4 },
  );
}, 300_000);
