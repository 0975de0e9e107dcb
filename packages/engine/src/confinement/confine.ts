import { spawnSync } from "node:child_process";
import { bundled } from "@clplay/jobs/bundled";
import type { Means } from "@clplay/jobs/confinement";
import { scratchRoot } from "@clplay/jobs/scratch";
import { devicesFor, readableFor } from "./needed-paths.ts";

export interface Command {
  path: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

interface Needs {
  /** The one folder that it may write to. It must start within it. */
  folder: string;
  /** For a worker, which also gets the accelerators' device files. */
  driver?: { library?: string };
}

/** A process with threads cannot enter a user namespace, so util-linux does that before Node starts. */
const UNSHARE = ["unshare", "--map-root-user", "--mount", "--"];
const STRONGEST_FIRST: Means[] = [
  { namespace: true, landlock: true },
  { namespace: true, landlock: false },
  { namespace: false, landlock: true },
];
const TRIAL_MS = 10_000;

function wrapped({ path, args, env }: Command, { folder, driver }: Needs, means: Means): Command {
  const policy = {
    ...means,
    readable: readableFor([path, driver?.library ?? ""], env),
    writable: [folder, ...devicesFor(driver !== undefined)],
  };
  const launcher = [process.execPath, bundled("confine.js"), JSON.stringify(policy)];
  const [first = "", ...rest] = [...(means.namespace ? UNSHARE : []), ...launcher, path, ...args];
  // Node would stop at a file of settings that it may not read.
  return { path: first, args: rest, env: { ...env, NODE_OPTIONS: undefined, OPENSSL_CONF: "/dev/null" } };
}

function works(means: Means): boolean {
  const folder = scratchRoot();
  const { path, args, env } = wrapped({ path: "/bin/sh", args: ["-c", ":"], env: process.env }, { folder }, means);
  const { status, signal } = spawnSync(path, args, { cwd: folder, env, stdio: "ignore", timeout: TRIAL_MS });
  // Only a refusal shows that the system lacks something. A busy machine must not pass for that.
  return status === 0 || signal === "SIGTERM";
}

let available: Means | undefined;

/** What this system allows, found by trying. From then on, a process that cannot have it does not start. */
export function availableMeans(): Means {
  available ??= (process.platform === "linux" && STRONGEST_FIRST.find(works)) || { namespace: false, landlock: false };
  return available;
}

/** The same command, kept from the user's files as far as the system allows. It keeps its process id and its pipes. */
export function confined(command: Command, needs: Needs): Command {
  const means = availableMeans();
  return means.namespace || means.landlock ? wrapped(command, needs, means) : command;
}

export function describeConfinement({ namespace, landlock }: Means): string {
  if (namespace) return "The compilers of an untrusted link can neither read your files nor learn that they exist.";
  return landlock
    ? "The compilers of an untrusted link cannot read your files. With no user namespaces, they can learn that one exists."
    : "This system cannot confine compilers. Only a scan of a link's text stands between it and your files.";
}
