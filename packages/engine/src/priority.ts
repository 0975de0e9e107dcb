import { writeFileSync } from "node:fs";
import { setPriority } from "node:os";

/** On a machine with few cores, typing comes first, then clangd's quick answer, then the driver's. */
const NICENESS = { clangd: 4, driver: 10 };

/** Takes a process that leads a session of its own. It changes nothing while cores are free. */
export function lowerPriority(pid: number | undefined, kind: keyof typeof NICENESS): void {
  if (pid === undefined) return;
  try {
    setPriority(pid, NICENESS[kind]);
    // Linux shares the cores among sessions first, and looks at a process's own niceness only within one.
    if (process.platform === "linux") writeFileSync(`/proc/${pid}/autogroup`, String(NICENESS[kind]));
  } catch {
    // The system does not allow it, or the process has ended.
  }
}
