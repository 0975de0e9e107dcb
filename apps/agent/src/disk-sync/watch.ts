import { FileWatcher } from "@clplay/engine/project/watch";
import { untilAborted } from "@clplay/engine/promises";
import { readSourceIfThere, statOf } from "@clplay/jobs/disk";
import type { EventsOf, Listeners } from "@clplay/protocol";

/** Some editors delete a file for a moment while they save it. */
export const GONE_AFTER_MS = 250;

export interface Watched {
  /** Names by their paths. */
  named: Map<string, string>;
  /** What the latest build read from disk, and who wants to know when that changes. */
  headers: { paths: string[]; watchers: Set<() => void> };
  /** The workspace's files as they are now, and the folders in which more can appear. */
  survey?(): { paths: Map<string, string>; folders: string[] };
}

/** Tells a client what its files hold, until it cancels. Of a renamed file, the new name comes first. */
export async function watchFiles(
  { named, headers, survey }: Watched,
  on: Listeners<EventsOf<"watch">>,
  signal: AbortSignal,
): Promise<never> {
  const watcher = new FileWatcher(onChange);
  const update = () => watcher.watch([...named.keys(), ...headers.paths, ...folders]);
  const gone = new Set<string>();
  let folders: string[] = [];
  let surveyMs = 0;
  let timer: NodeJS.Timeout | undefined;

  function tell(path: string): void {
    try {
      on.file?.({ name: named.get(path) as string, text: readSourceIfThere(path) ?? null });
    } catch {
      // It is being written, or is no longer text. Saving over it reports that.
    }
  }

  function lookAround(toTell: Iterable<string>): void {
    const start = performance.now();
    const found = survey?.();
    surveyMs = performance.now() - start;
    const fresh = [...(found?.paths ?? [])].filter(([, path]) => !named.has(path));
    for (const [name, path] of fresh) named.set(path, name);
    folders = found?.folders ?? [];
    update();
    const paths = [...fresh.map(([, path]) => path), ...toTell];
    for (const path of [...paths.filter(statOf), ...paths.filter((other) => !statOf(other))]) tell(path);
  }

  function onChange(path: string): void {
    if (!named.has(path)) {
      if (headers.paths.includes(path)) on.header?.({});
    } else if (statOf(path)) tell(path);
    else {
      gone.add(path);
      clearTimeout(timer);
      timer = undefined;
    }
    // A large folder that keeps changing must leave the agent time for builds.
    timer ??= setTimeout(
      () => {
        timer = undefined;
        lookAround([...gone].filter((other) => !statOf(other)));
        gone.clear();
      },
      Math.max(GONE_AFTER_MS, 5 * surveyMs),
    );
  }

  headers.watchers.add(update);
  try {
    lookAround([...named.keys()]);
    return await untilAborted(signal);
  } finally {
    clearTimeout(timer);
    headers.watchers.delete(update);
    watcher.watch([]);
  }
}
