import { createStore } from "zustand/vanilla";

/** One part of the page's state. `set` merges its changes in. */
export function createSlice<State extends object>(initial: State) {
  const { getState: get, setState: set, subscribe } = createStore<State>(() => initial);
  return { get, set, subscribe };
}
