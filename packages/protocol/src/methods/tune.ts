import * as z from "zod";
import { diagnosticSchema } from "../diagnostic.ts";
import { launchSchema, toleranceSchema } from "../document/setup.ts";
import { method } from "./method.ts";
import { planParams, timingSchema } from "./run.ts";

const configurationSchema = z.object({
  defines: z.record(z.string(), z.string()),
  local: z.array(z.number()).nullable(),
});
export type Configuration = z.infer<typeof configurationSchema>;

/** `checked` is right but not yet timed; `invalid` cannot be launched, or its output cannot be checked. */
export const outcomeSchema = z.enum(["timed", "checked", "wrong", "invalid", "buildFailed", "crashed", "timedOut"]);

const trialSchema = configurationSchema.extend({
  index: z.int(),
  ok: z.boolean(),
  outcome: outcomeSchema,
  message: z.string().optional(),
  /** The buffer that kept it from winning, if the user could let that pass: as scratch, or by the `cure`. */
  obstacle: z.object({ buffer: z.string(), cure: z.enum(["tolerance", "expect"]).optional() }).optional(),
  finalist: z.boolean().optional(),
  /** It is the starting configuration. */
  isStart: z.literal(true).optional(),
  ...timingSchema.partial().shape,
});
export type Trial = z.infer<typeof trialSchema>;

const tuneResultSchema = z.object({
  device: z.string(),
  best: configurationSchema.extend({ index: z.int(), medianMs: z.number() }).nullable(),
  /** The trials that cannot be told from the best within the measured noise. */
  ties: z.array(z.int()),
  trials: z.array(trialSchema),
  /** The launch whose local size was swept. */
  launch: z.int(),
  /** Configurations that the constraints allow. Where that is more than the trials, those were searched for. */
  spaceSize: z.number(),
  /** The starting configuration's time. */
  startMs: z.number().optional(),
  /** The starting configuration is the document as it stands, and not one that was chosen for want of a define. */
  startsAsItStands: z.boolean().optional(),
  /** The builds' warnings, what the outputs were held against, and how far the times can be trusted. */
  diagnostics: z.array(diagnosticSchema),
});
export type TuneResult = z.infer<typeof tuneResultSchema>;

export const tuneMethods = {
  tune: method(
    planParams.extend({ watch: z.boolean().optional(), tolerance: toleranceSchema.optional() }),
    tuneResultSchema,
    {
      /** `launch` is an index into `launches`, which are the document's as far as they fit its kernels. */
      started: z.object({ total: z.int(), launch: z.int(), launches: z.array(launchSchema), spaceSize: z.number() }),
      /** Sent again for one index each time more is known. */
      trial: trialSchema,
      diagnostic: diagnosticSchema,
    },
  ),
};
