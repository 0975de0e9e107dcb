import * as z from "zod";
import { diagnosticSchema } from "../diagnostic.ts";
import { embeddedDocumentSchema } from "../document/schema.ts";
import { definesSchema, sizesSchema, toleranceSchema } from "../document/setup.ts";
import { limits } from "../limits.ts";
import { method } from "./method.ts";
import { planParams, timingSchema } from "./run.ts";
import { outcomeSchema } from "./tune.ts";

/** What sets a variant apart from its document's own run. */
const variantSchema = z.object({
  name: z.string(),
  kernel: z.string().optional(),
  defines: definesSchema.optional(),
  global: sizesSchema.optional(),
  local: sizesSchema.optional(),
  offset: sizesSchema.optional(),
});
export type Variant = z.infer<typeof variantSchema>;

const variantResultSchema = z.object({
  name: z.string(),
  file: z.string(),
  /** Whether it gives the first's outputs on the first's inputs. Only then has it a time. */
  ok: z.boolean(),
  outcome: outcomeSchema,
  message: z.string().optional(),
  ...timingSchema.partial().shape,
  medianMs: z.number().nullable(),
  /** The first's time over this one's. */
  speedup: z.number().nullable(),
  /** Holds the true speed-up with a confidence of at least 95%. The first has none. */
  speedupRange: z.tuple([z.number(), z.number()]).optional(),
  withinNoise: z.boolean().optional(),
  launches: z.array(
    z.object({ kernel: z.string(), global: z.array(z.number()), local: z.array(z.number()).optional() }),
  ),
  /** As a profile counts them, for all launches of one step. */
  flops: z.number().optional(),
  bytesRead: z.number().optional(),
  bytesWritten: z.number().optional(),
  countsAreExact: z.boolean().optional(),
  /** The most that one of its launches takes. Only some drivers tell the registers. */
  registers: z.int().optional(),
  localBytes: z.number().optional(),
  diagnostics: z.array(diagnosticSchema),
});
export type VariantResult = z.infer<typeof variantResultSchema>;

const variantsResultSchema = z.object({ device: z.string(), results: z.array(variantResultSchema) });
export type VariantsResult = z.infer<typeof variantsResultSchema>;

export const variantMethods = {
  /** Runs each on the first's inputs, checks it against the first, and times them in turns. One alone stands for its kernels. */
  compareVariants: method(
    planParams.extend({
      /** One with no document is of the request's. */
      variants: z
        .array(variantSchema.extend({ document: embeddedDocumentSchema.optional() }))
        .min(1)
        .max(limits.variants),
      watch: z.boolean().optional(),
      tolerance: toleranceSchema.optional(),
      /** Buffers that are no output, beside those of the first's `tune.scratch`. */
      scratch: z.array(z.string()).optional(),
    }),
    variantsResultSchema,
    /** All that is known so far, each time there is more. */
    { known: variantsResultSchema.extend({ total: z.int() }) },
  ),
};
