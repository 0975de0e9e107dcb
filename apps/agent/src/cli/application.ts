import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { constants } from "node:os";
import { fileError } from "@clplay/jobs/disk";

const FROM_KEYS: NodeJS.Signals[] = ["SIGINT", "SIGQUIT"];
const PASSED_ON: NodeJS.Signals[] = [...FROM_KEYS, "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGALRM"];
/** Any other would leave a core dump of clplay, or means something else to Node. */
const SAFE_TO_DIE_OF: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"];

export interface Ending {
  /** As a shell gives it. */
  status: number;
  signal?: NodeJS.Signals;
}

/** A terminal sends its keys' signals to the application too, which must not get them twice. */
function isInForeground(): boolean {
  const [, , group, , , foreground] = readFileSync("/proc/self/stat", "utf8")
    .replace(/^.*\) /s, "")
    .split(" ");
  return group === foreground;
}

/** Runs the user's application on clplay's own input and output. */
export async function runApplication(
  [command = "", ...args]: string[],
  env: NodeJS.ProcessEnv,
  keepsOutputFree: boolean,
): Promise<Ending> {
  const child = spawn(command, args, { env, stdio: [0, keepsOutputFree ? 2 : 1, 2] });
  const passOn = (signal: NodeJS.Signals) => (FROM_KEYS.includes(signal) && isInForeground()) || child.kill(signal);
  for (const signal of PASSED_ON) process.on(signal, passOn);
  try {
    const [status, signal] = (await once(child, "exit")) as [number, NodeJS.Signals | null];
    return signal ? { status: 128 + constants.signals[signal], signal } : { status };
  } catch (error) {
    throw fileError(error, "run", command);
  } finally {
    for (const signal of PASSED_ON) process.off(signal, passOn);
  }
}

/** A shell stops its script only for a command that Ctrl+C has really ended. Call it last, after all that cleans up. */
export function endLike({ signal }: Ending): void {
  if (signal && SAFE_TO_DIE_OF.includes(signal))
    process.on("exit", () => process.removeAllListeners(signal).kill(process.pid, signal));
}
