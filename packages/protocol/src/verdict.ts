import * as z from "zod";

/** `unchecked` means that no fault showed, and that nothing says that the values are right. */
export const verdictSchema = z.enum(["passed", "unchecked", "failed"]);
export type Verdict = z.infer<typeof verdictSchema>;

export const checkSchema = z.object({
  name: z.string(),
  /** Set where the check is of one buffer. */
  buffer: z.string().optional(),
  outcome: z.enum(["passed", "failed", "skipped"]),
  reason: z.string().optional(),
});
export type Check = z.infer<typeof checkSchema>;
