/**
 * Replaces the address's fragment. Next.js wraps `history.replaceState` and sets the address a second time later, which
 * could undo a link that the user has entered meanwhile.
 */
export function setFragment(fragment = ""): void {
  if (location.hash !== fragment)
    History.prototype.replaceState.call(history, history.state, "", fragment || location.pathname);
}
