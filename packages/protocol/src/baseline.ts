import * as z from "zod";

const timeSchema = z.looseObject({ medianMs: z.number().nonnegative(), spreadMs: z.number().nonnegative() });

/** The file of `clplay test --baseline`: times by device, and then by test. */
export const baselineSchema = z.looseObject({
  clplayBaseline: z.literal(1, "expected the number 1, as in a file that --baseline has written"),
  devices: z.record(z.string(), z.record(z.string(), timeSchema)),
});
export type Baseline = z.infer<typeof baselineSchema>;
