import { unwatchFile, watchFile } from "node:fs";

/** Polling sees every way of saving, such as a rename over the file, and files that do not exist yet. */
const POLL_MS = 150;

export class FileWatcher {
  private readonly listeners = new Map<string, () => void>();

  constructor(private readonly onChange: (path: string) => void) {}

  /** Watches exactly these paths from now on. */
  watch(paths: Iterable<string>): void {
    const wanted = new Set(paths);
    for (const [path, listener] of this.listeners) {
      if (wanted.delete(path)) continue;
      unwatchFile(path, listener);
      this.listeners.delete(path);
    }
    for (const path of wanted) {
      // Node reports a missing file once at the start, with no times at all.
      const listener = (now?: { ctimeMs: number }, before?: { ctimeMs: number }) => {
        if (now?.ctimeMs || before?.ctimeMs) this.onChange(path);
      };
      this.listeners.set(path, listener);
      watchFile(path, { interval: POLL_MS }, listener);
    }
  }
}
