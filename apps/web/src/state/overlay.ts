import type { Program } from "./program.ts";
import { createSlice } from "./slice.ts";

/** What an overlay shows at one line. */
export interface LineNote {
  file: string;
  line: number;
  /** Texts after the line's own. */
  labels?: { text: string; tone?: "bad" | "warn" | "strong" }[];
  isDimmed?: boolean;
  isCurrent?: boolean;
  /** From 0 to 1: how deeply the line is tinted. */
  heat?: number;
  /** Plain text. */
  hover?: string;
}

export type OverlayName = "trace" | "profile";
export type Overlay = ReturnType<typeof createOverlay>;

/** What has been learnt of the lines, one kind at a time. With none shown, a run's findings have the editor. */
export function createOverlay({ program }: { program: Program }) {
  const slice = createSlice<{ shown?: OverlayName; notes: LineNote[] }>({ notes: [] });

  const show = (shown: OverlayName, notes: LineNote[]) => slice.set({ shown, notes });

  function hide(name = slice.get().shown): void {
    if (name && name === slice.get().shown) slice.set({ shown: undefined, notes: [] });
  }

  // Notes are true only of the text that ran.
  program.subscribe(() => hide());

  return { ...slice, show, hide };
}
