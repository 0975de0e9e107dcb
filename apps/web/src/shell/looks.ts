import { useSyncExternalStore } from "react";
import { useSlice } from "@/features/hooks.ts";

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
export const useIsPhone = mediaQuery("(max-width: 599px)");

export function useChosenTheme(): "light" | "dark" {
  const system = useSystemIsDark() ? "dark" : "light";
  return useSlice("preferences", ({ theme }) => theme) ?? system;
}

export function useShowsDevices(): boolean {
  const isWide = useIsWide();
  return useSlice("preferences", ({ showsDevices }) => showsDevices) ?? isWide;
}
