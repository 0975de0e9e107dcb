import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { constants, setPriority } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const clplay = join(root, "apps/agent/dist/clplay.js");

export const quietTools = { ...process.env, NEXT_TELEMETRY_DISABLED: "1", TURBO_TELEMETRY_DISABLED: "1" };

/**
 * On Windows, npm and the packages' commands are batch files, and the shell that they need takes one line. A plain name
 * stays bare, since a batch file that is found on the path in quotes cannot tell where it lies.
 * @param {string[]} words
 */
function launchOf(words) {
  const [command = "", ...args] = words;
  if (process.platform !== "win32" || command === process.execPath) return { command, args, shell: false };
  const line = words.map((word) => (/^[\w-]+$/.test(word) ? word : `"${word}"`)).join(" ");
  return { command: line, args: [], shell: true };
}

/**
 * Runs a command in the checkout, and returns its exit status.
 * @param {string[]} words
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function attempt(words, options) {
  const { command, args, shell } = launchOf(words);
  const { status, error } = spawnSync(command, args, {
    cwd: root,
    stdio: "inherit",
    env: quietTools,
    shell,
    ...options,
  });
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  return status ?? 1;
}

/** Ends this script if the command fails. @type {(...args: Parameters<typeof attempt>) => void} */
export function run(words, options) {
  const status = attempt(words, options);
  if (status !== 0) process.exit(status);
}

/**
 * Starts a command on what other work leaves of the processor. The result waits for it, shows what it has said, and ends
 * this script if it has failed.
 * @param {string[]} words
 */
export function runBeside(words) {
  const { command, args, shell } = launchOf(words);
  const child = spawn(command, args, { cwd: root, env: quietTools, shell });
  if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  const ended = Promise.all([child.stdout.toArray(), child.stderr.toArray(), once(child, "close")]);
  return async () => {
    const [output, errors, [status]] = await ended;
    process.stdout.write(Buffer.concat([...output, ...errors]));
    if (status !== 0) process.exit(status ?? 1);
  };
}

/** A command that a package has installed. @param {string} name */
export const tool = (name) => join(root, "node_modules/.bin", name);
