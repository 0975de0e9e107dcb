import fc from "fast-check";
import { expect, it } from "vitest";
import { FAULTS, plantedDocuments, RIGHT } from "../../testing/planted-faults.ts";
import { sharedAgent } from "../../testing/running.ts";

const agent = sharedAgent();
const VARIANTS = [...Object.values(FAULTS), ...Object.values(RIGHT)];

/** Each gives a sweep less to go by than the document's own define would, or something that misleads. */
const SETUPS = {
  "the source's default": ({ defines: { VARIANT }, ...document }) => ({
    ...document,
    files: { "k.cl": `#ifndef VARIANT\n#define VARIANT ${VARIANT}\n#endif\n${document.files["k.cl"]}` },
  }),
  "an expect on the input alone": (document) => ({
    ...document,
    buffers: { ...document.buffers, in: { ...document.buffers.in, expect: { reference: [{ kernel: "right" }] } } },
  }),
};

it.each(Object.entries(SETUPS))(
  "no planted fault wins a sweep that has %s, and another order of the sum may",
  async (name, setUp) => {
    await fc.assert(
      fc.asyncProperty(plantedDocuments, async (document) => {
        const { trials, best } = await agent.call(
          "tune",
          { ...setUp(document), tune: { defines: { VARIANT: VARIANTS } } },
          { watch: false },
        );
        expect(trials.map(({ outcome }) => outcome)).toEqual(["wrong", "wrong", "wrong", "timed", "timed"]);
        expect(Object.values(RIGHT)).toContain(Number(best.defines.VARIANT));
      }),
      { seed: name.length, numRuns: 3, endOnFailure: true },
    );
  },
  300_000,
);
