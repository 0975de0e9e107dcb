import * as z from "zod";
import type { Host } from "./host.ts";
import { createSlice } from "./slice.ts";

const KEY = "clplay.preferences";

export const buildTabs = ["Build", "Options", "All devices", "Binary", "Preprocessed"] as const;
export const runTabs = ["Output", "Arguments", "Trace", "History", "Tune"] as const;

const schema = z.object({
  theme: z.enum(["light", "dark"]).optional().catch(undefined),
  buildsAsYouType: z.boolean().catch(true),
  watchesBounds: z.boolean().catch(true),
  /** Unset, the devices show where the window is wide enough. */
  showsDevices: z.boolean().optional().catch(undefined),
  deviceId: z.string().optional().catch(undefined),
  buildTab: z.enum(buildTabs).catch("Build"),
  runTab: z.enum(runTabs).catch("Output"),
});

export type Preferences = ReturnType<typeof createPreferences>;

export function createPreferences(host: Host) {
  const slice = createSlice(host.readSetting(KEY, schema) ?? schema.parse({}));
  slice.subscribe((preferences) => host.writeSetting(KEY, preferences));
  return slice;
}
