import * as z from "zod";
import { deviceListSchema } from "../device.ts";
import { method } from "./method.ts";

export const deviceMethods = {
  devices: method(z.object({ rescan: z.boolean().optional() }), deviceListSchema, {
    /** All that is known so far, each time a driver has answered. */
    found: deviceListSchema,
  }),
};
