import { useSyncExternalStore } from "react";
import * as z from "zod";
import { create } from "zustand";
import { readSetting, writeSetting } from "@/ui/settings.ts";

const KEY = "clplay.preferences";

export const buildTabs = ["Build", "Options", "All devices", "Binary", "Preprocessed"] as const;
export const runTabs = ["Output", "Arguments", "History", "Tune"] as const;

const schema = z.object({
  theme: z.enum(["light", "dark"]).optional().catch(undefined),
  buildsAsYouType: z.boolean().catch(true),
  /** Unset, the devices show where the window is wide enough. */
  showsDevices: z.boolean().optional().catch(undefined),
  deviceId: z.string().optional().catch(undefined),
  buildTab: z.enum(buildTabs).catch("Build"),
  runTab: z.enum(runTabs).catch("Output"),
});

export const usePreferences = create(() => readSetting(KEY, schema) ?? schema.parse({}));
usePreferences.subscribe((preferences) => writeSetting(KEY, preferences));

export const prefer = usePreferences.setState;

function mediaQuery(query: string) {
  const list = matchMedia(query);
  const subscribe = (listener: () => void) => {
    list.addEventListener("change", listener);
    return () => list.removeEventListener("change", listener);
  };
  return () => useSyncExternalStore(subscribe, () => list.matches);
}

const useSystemIsDark = mediaQuery("(prefers-color-scheme: dark)");
export const useIsWide = mediaQuery("(min-width: 1050px)");

export function useTheme(): "light" | "dark" {
  const system = useSystemIsDark() ? "dark" : "light";
  return usePreferences(({ theme }) => theme) ?? system;
}

export function useShowsDevices(): boolean {
  const isWide = useIsWide();
  return usePreferences(({ showsDevices }) => showsDevices) ?? isWide;
}
