import * as z from "zod";

export const scalarNames = [
  "char",
  "uchar",
  "short",
  "ushort",
  "int",
  "uint",
  "long",
  "ulong",
  "half",
  "float",
  "double",
] as const;
export type ScalarName = (typeof scalarNames)[number];

export const layoutSchema = z.object({
  type: z.string(),
  size: z.int(),
  /** An element's scalars in order. What lies between them is padding. */
  slots: z.array(z.object({ path: z.string(), scalar: z.enum(scalarNames), offset: z.int() })),
});
export type Layout = z.infer<typeof layoutSchema>;
