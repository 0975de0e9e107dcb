import * as z from "zod";
import { bufferSchema, definesSchema, launchSchema, nestedValue, sizesSchema, stepsSchema } from "./setup.ts";

/** The checks that a case can be meant to fail. */
const faults = [
  "expect",
  "guards",
  "bounds",
  "races",
  "uninitialised",
  "divergence",
  "alignment",
  "arithmetic",
] as const;

/** How one test differs from its document. */
const caseSchema = z.looseObject({
  name: z.string().min(1),
  defines: definesSchema.optional(),
  /** Each field takes the place of the buffer's own. With `null`, its `expect` is left out. */
  buffers: z
    .record(z.string(), bufferSchema.extend({ expect: bufferSchema.shape.expect.unwrap().nullable().optional() }))
    .optional(),
  /** Values for named arguments, in all launches. */
  args: z.record(z.string(), nestedValue).optional(),
  /** For a document with one launch. */
  global: sizesSchema.optional(),
  local: sizesSchema.optional(),
  launches: z.array(launchSchema).min(1).optional(),
  steps: stepsSchema.optional(),
  fails: z.enum(faults).optional(),
});
export type TestCase = z.infer<typeof caseSchema>;

export const casesSchema = z
  .array(caseSchema)
  .min(1)
  .refine((cases) => new Set(cases.map(({ name }) => name)).size === cases.length, "two cases have the same name");
