import * as z from "zod";
import { deviceListSchema } from "../device.ts";
import { reportSchema } from "../report.ts";
import { method, nothing } from "./method.ts";

const toolSchema = z.object({
  name: z.string(),
  purpose: z.string(),
  path: z.string().optional(),
  fix: z.string().optional(),
});
export type Tool = z.infer<typeof toolSchema>;

export const deviceMethods = {
  devices: method(z.object({ rescan: z.boolean().optional() }), deviceListSchema, {
    /** All that is known so far, each time a driver has answered. */
    found: deviceListSchema,
  }),
  info: method(z.object({ device: z.string() }), reportSchema),
  tools: method(nothing, z.object({ tools: z.array(toolSchema), codeTools: z.array(toolSchema) })),
};
