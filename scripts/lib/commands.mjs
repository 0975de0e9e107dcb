import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const clplay = join(root, "apps/agent/dist/clplay.js");

export const quietTools = { ...process.env, NEXT_TELEMETRY_DISABLED: "1", TURBO_TELEMETRY_DISABLED: "1" };

/**
 * Runs a command in the checkout, and returns its exit status.
 * @param {string[]} words
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function attempt([command = "", ...args], options) {
  // On Windows, npm and the packages' commands are batch files.
  const shell = process.platform === "win32" && command !== process.execPath;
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

/** A command that a package has installed. @param {string} name */
export const tool = (name) => join(root, "node_modules/.bin", name);
