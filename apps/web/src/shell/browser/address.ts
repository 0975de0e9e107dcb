import type { Host } from "@/state/host.ts";

/**
 * Replaces the address's fragment. Next.js wraps `history.replaceState` and sets the address a second time later, which
 * could undo a link that the user has entered meanwhile.
 */
export function setFragment(fragment = ""): void {
  if (location.hash !== fragment)
    History.prototype.replaceState.call(history, history.state, "", fragment || location.pathname);
}

export const tabHistory: Host["history"] = {
  draftId: () => history.state?.draftId,
  mark: (draftId) => History.prototype.replaceState.call(history, { ...history.state, draftId }, ""),
  push: () => History.prototype.pushState.call(history, history.state, ""),
};

let onMove = () => {};

/** For Back, Forward and a new fragment. */
export function onNavigation(listener: () => void): void {
  onMove = listener;
}

/** Next.js must not hear of those: it reloads the page at an entry that is not its own. The first listener can stop that. */
export function takeOverHistory(): void {
  addEventListener("popstate", (event) => {
    event.stopImmediatePropagation();
    onMove();
  });
}
