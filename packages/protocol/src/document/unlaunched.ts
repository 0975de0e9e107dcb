import * as z from "zod";
import { type ClDocument, documentSchema } from "./schema.ts";
import { setupSchema } from "./setup.ts";

const { steps, tune } = documentSchema.shape;

/** Settings that no run uses just now. A key is `/` and the names of the launched kernels. */
export const unlaunchedSchema = z.record(z.string(), setupSchema.extend({ steps, tune }));
export type Unlaunched = z.infer<typeof unlaunchedSchema>;

/** A document's file keeps them under `_unlaunched`. Anything else of that name stays an unknown field. */
export function splitUnlaunched(whole: ClDocument): { document: ClDocument; unlaunched?: Unlaunched } {
  const { _unlaunched: stored, ...document } = whole;
  const unlaunched = stored === undefined ? undefined : unlaunchedSchema.safeParse(stored).data;
  return unlaunched ? { document, unlaunched } : { document: whole };
}
