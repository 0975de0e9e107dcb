import * as z from "zod";

const names = z.array(z.string());
const sum = z.array(z.object({ factor: z.number(), names }));

/** A kernel's `Usage`, as a binary's record keeps it. `@clplay/source/usage` says what the fields mean. */
export const usageSchema = z.object({
  dimensions: z.int().min(0).max(3),
  usesGroups: z.boolean(),
  limits: z.record(z.string(), z.array(sum)),
  enqueues: z.boolean().optional(),
  divisors: names,
  pixels: z.record(z.string(), z.string()),
  tile: z.array(z.number()).optional(),
  uses: z.array(
    z.object({
      object: z.string(),
      at: z.number(),
      mode: z.enum(["read", "write", "atomic"]),
      index: sum,
      from: names,
      array: z.object({ length: z.number(), isLocal: z.boolean() }).optional(),
    }),
  ),
  tests: z.array(z.object({ at: z.number(), difference: sum, isEquality: z.boolean(), from: names })),
});
