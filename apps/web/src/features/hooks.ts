import { type ClDocument, isErrorOf, messageOf } from "@clplay/protocol";
import {
  createContext,
  type DependencyList,
  useCallback,
  useContext,
  useEffect,
  useState,
  useSyncExternalStore,
} from "react";
import type { Draft } from "@/state/drafts/draft.ts";
import { newestOnly } from "@/state/newest.ts";
import type { Queries } from "@/state/queries.ts";
import type { Store } from "@/state/store.ts";

export const StoreContext = createContext<Store | undefined>(undefined);

/** For actions. What a view shows comes through the hooks below, which render it again when that changes. */
export function usePage(): Store {
  const store = useContext(StoreContext);
  if (!store) throw new Error("A view was rendered outside the playground.");
  return store;
}

type States = {
  [Name in keyof Store as Store[Name] extends { subscribe: unknown } ? Name : never]: Store[Name] extends {
    get(): infer State;
  }
    ? State
    : never;
};

export function useSlice<Name extends keyof States, Part = States[Name]>(
  name: Name,
  select?: (state: States[Name]) => Part,
): Part {
  const { get, subscribe } = usePage()[name];
  return useSyncExternalStore(subscribe, () => (select ? select(get() as States[Name]) : (get() as Part)));
}

/** For what follows from several slices. */
function useDerived<Value>(derive: (store: Store) => Value): Value {
  const store = usePage();
  const subscribe = useCallback(
    (listener: () => void) => {
      const stops = Object.values(store).flatMap((part) => ("subscribe" in part ? [part.subscribe(listener)] : []));
      return () => {
        for (const stop of stops) stop();
      };
    },
    [store],
  );
  return useSyncExternalStore(subscribe, () => derive(store));
}

export const useDraft = <Part>(select: (draft: Draft) => Part) => useSlice("drafts", ({ draft }) => select(draft));
export const useDocument = <Part>(select: (document: ClDocument) => Part) =>
  useDraft(({ document }) => select(document));
export const useRevision = () => useSlice("program", ({ revision }) => revision);
export const useIsConnected = () => useSlice("connection", ({ status }) => status === "connected");
export const useSelectedDevice = () => useDerived(({ devices }) => devices.selected());
export const useVerdict = () => useDerived(({ builds }) => builds.verdict());
export const useCSharpKernel = () => useDerived(({ cSharp }) => cSharp.chosen());
export const useAnswerAge = () => useDerived(({ builds }) => builds.age());

const NONE = new Set<string>();

/** The files that the main one does not reach, as of its last build. */
export const useUnusedFiles = () =>
  useDerived(({ builds, drafts }) => {
    const { unused } = builds.get();
    return unused?.main === drafts.document().main ? unused.names : NONE;
  });

/**
 * Asks again when a dependency changes or the agent comes back. The latest answer stays while a newer one is on its way.
 */
export function useQuery<Value>(
  ask: (queries: Queries, signal: AbortSignal) => Promise<Value> | undefined,
  dependencies: DependencyList,
) {
  const { queries, connection } = usePage();
  const [answer, setAnswer] = useState<{ value?: Value; error?: string }>({});
  const [nextQuestion] = useState(newestOnly);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the caller lists what `ask` depends on
  useEffect(() => {
    function askNow() {
      const { signal, ifNewest } = nextQuestion();
      ask(queries, signal)?.then(
        ifNewest((value) => setAnswer({ value })),
        ifNewest((error) => isErrorOf(error, "stale") || setAnswer({ error: messageOf(error) })),
      );
    }
    askNow();
    const stop = connection.onOpen(askNow);
    return () => {
      stop();
      nextQuestion();
    };
  }, [...dependencies]);
  return answer;
}
