import type { DiskProject } from "@clplay/engine/project/load";
import { readData, sizeKeptOnDisk } from "@clplay/engine/project/pack";
import { FileWatcher } from "@clplay/engine/project/watch";
import { statOf } from "@clplay/jobs/disk";
import { type EventsOf, messageOf } from "@clplay/protocol";
import { GONE_AFTER_MS } from "./watch.ts";

/** A large file takes a while to write, and each state of it that is sent costs the page time. */
const BYTES_PER_QUIET_MS = 100_000;

/** Tells what the data files that a document names by path hold, at once and after each change, until it is stopped. */
export function watchData(project: DiskProject, onData: (data: EventsOf<"watch">["data"]) => void): () => void {
  const named = Object.entries(project.document.files).flatMap(([name, file]) =>
    typeof file === "string" || file.path === undefined || sizeKeptOnDisk(project, name)
      ? []
      : [{ name, path: file.path }],
  );
  const paths = new Set(named.map(({ path }) => path));
  const timers = new Map<string, NodeJS.Timeout>();

  function contentOf(path: string) {
    try {
      return { base64: readData(project, path) };
    } catch (error) {
      return { problem: messageOf(error) };
    }
  }

  function tell(path: string): void {
    const content = contentOf(path);
    for (const { name } of named.filter((file) => file.path === path)) onData({ name, ...content });
  }

  const watcher = new FileWatcher((path) => {
    const stats = statOf(path);
    clearTimeout(timers.get(path));
    timers.set(path, setTimeout(tell, stats ? stats.size / BYTES_PER_QUIET_MS : GONE_AFTER_MS, path));
  });
  watcher.watch(paths);
  for (const path of paths) tell(path);
  return () => {
    watcher.watch([]);
    for (const timer of timers.values()) clearTimeout(timer);
  };
}
