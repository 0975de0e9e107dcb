import * as z from "zod";
import { documentSchema } from "./schema.ts";

/** For editors. Rules that span several fields, such as that `main` is among the files, are left to clplay. */
export const documentJsonSchema = () => ({
  title: "clplay document",
  ...z.toJSONSchema(documentSchema.safeExtend({ $schema: z.string().optional() }), { io: "input", target: "draft-7" }),
});
