import type { BufferInfo } from "@clplay/protocol";
import { usePage, useSlice } from "../../hooks.ts";

/** How the user has chosen to see a buffer's picture, which is also how it is saved. */
export function useLook(name = "", buffer?: BufferInfo) {
  const { runs } = usePage();
  const looks = useSlice("runs", (state) => state.chosenLooks);
  const { slot = 0, showsAlpha = false } = looks.get(name) ?? {};
  const setLook = (changes: { slot?: number; showsAlpha?: boolean }) =>
    runs.set({ chosenLooks: new Map(looks).set(name, { slot, showsAlpha, ...changes }) });
  return { slot: buffer?.layout.slots[slot] ? slot : 0, showsAlpha, setLook };
}
