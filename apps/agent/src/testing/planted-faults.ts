import fc from "fast-check";

/** Values of the define VARIANT. 0 is the kernel as it stands. */
export const RIGHT = { asItStands: 0, backwards: 1 };
export const FAULTS = { droppedTerm: 2, shiftedIndex: 3, wrongField: 4 };

const OUTLIERS = ["FLT_MAX", "-FLT_MAX", "1e30f", "1e20f * (i + 1)", "NAN", "INFINITY", "-INFINITY"];

/** Only the field y is ever wrong, and only where no outlier takes its place. */
const sourceOf = ({ terms, sizes: [sizeX, sizeY], outliers, period }) => `
float2 sum(global const float2 *in, int i, int variant) {
  float2 total = 0;
  for (int j = 0; j < ${terms}; j++) {
    int at = i + (variant == ${RIGHT.backwards} ? ${terms - 1} - j : j);
    float2 term = in[at];
    if (variant == ${FAULTS.droppedTerm} && j == ${terms - 1}) term.y = 0;
    if (variant == ${FAULTS.shiftedIndex}) term.y = in[at + 1].y;
    if (variant == ${FAULTS.wrongField}) term.y = term.x;
    total += term * (float2)(1e${sizeX}f, 1e${sizeY}f);
  }
  ${outliers.map((outlier, at) => `if (i % ${period} == ${at}) return ${outlier};`).join("\n  ")}
  return total;
}
kernel void k(global const float2 *in, global float2 *out) { out[get_global_id(0)] = sum(in, get_global_id(0), VARIANT); }
kernel void right(global const float2 *in, global float2 *out) { out[get_global_id(0)] = sum(in, get_global_id(0), 0); }
`;

/** Documents whose kernel `k` sums a window of its input, and has a fault wherever VARIANT is among FAULTS. */
export const plantedDocuments = fc
  .record({
    seed: fc.nat(1000),
    terms: fc.integer({ min: 2, max: 64 }),
    cancels: fc.boolean(),
    sizes: fc.tuple(fc.integer({ min: -12, max: 12 }), fc.integer({ min: -12, max: 12 })),
    outliers: fc.array(fc.constantFrom(...OUTLIERS), { minLength: 1, maxLength: 3 }),
    period: fc.constantFrom(4, 7, 256),
  })
  .map((choice) => ({
    version: 1,
    main: "k.cl",
    files: { "k.cl": sourceOf(choice) },
    defines: { VARIANT: RIGHT.asItStands },
    buffers: {
      in: {
        type: "float2",
        count: 256 + 64,
        init: { kind: "random", seed: choice.seed, min: choice.cancels ? -1 : 0 },
      },
      out: { type: "float2", count: 256 },
    },
    launches: [{ kernel: "k", global: [256], local: [16] }],
  }));
