import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { resolve as absolute } from "node:path";
import { ClplayError, formatBytes, limits } from "@clplay/protocol";
import { confined } from "../confinement/confine.ts";
import { lowerPriority } from "../priority.ts";

/**
 * Limits the memory, then becomes the tool. macOS refuses that limit, so there a shell looks at the tool's size each second.
 * Another waits on descriptor 3, whose other end only the agent holds: however the agent ends, that closes, and the shell
 * kills the tool's group.
 */
export const guardScript = (kibibytes: number) => `ulimit -c 0
if ! ulimit -d ${kibibytes} 2>/dev/null; then
  while sleep 1 && size=$(ps -o rss= -p $$); do
    [ $size -le ${kibibytes} ] || { echo "out of memory" >&4; kill -9 0; }
  done 4>&2 >/dev/null 2>&1 &
fi
(read -r _ <&3; kill -9 0) >/dev/null 2>&1 &
exec "$@" 3<&-`;

/** These add flags or folders, or name files to write. */
const CLANG_VARIABLE = /^(CLANG|CCC_|CC_|CPATH$|\w+_INCLUDE_PATH$|CLPLAY_TOKEN$)/;
const OUT_OF_MEMORY = /out of memory|bad_alloc|Allocation failed|Cannot allocate memory/i;
const KEPT_CHARACTERS = 64 * 1024;

/** A compiler or the like, held to the memory limit and to the agent's life, and to its folder for an untrusted document. */
export class ToolProcess {
  readonly child: ChildProcessWithoutNullStreams;
  /** Resolves with the signal or the exit status. */
  readonly gone: Promise<string | number>;
  isAlive = true;
  /** The end of its standard error. */
  errors = "";

  constructor(
    private readonly name: string,
    program: string,
    words: string[],
    folder: string,
    isTrusted: boolean,
    variables: NodeJS.ProcessEnv = {},
  ) {
    const inherited = Object.entries(process.env).filter(([variable]) => !CLANG_VARIABLE.test(variable));
    const own = { ...variables, TMPDIR: folder, TEMP: folder, TMP: folder, XDG_CACHE_HOME: folder };
    const command = { path: absolute(program), args: words, env: { ...Object.fromEntries(inherited), ...own } };
    const { path, args, env } = isTrusted ? command : confined(command, { folder });
    // On Windows the system itself ends a parent's children.
    this.child =
      process.platform === "win32"
        ? spawn(path, args, { cwd: folder, env, windowsHide: true })
        : (spawn("/bin/sh", ["-c", guardScript(limits.workerMemoryBytes / 1024), name, path, ...args], {
            cwd: folder,
            env,
            stdio: ["pipe", "pipe", "pipe", "pipe"],
            detached: true,
          }) as ChildProcessWithoutNullStreams);
    lowerPriority(this.child.pid, "clangd");
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.errors = (this.errors + text).slice(-KEPT_CHARACTERS);
    });
    // A failed start or write also closes the process, which is where it is dealt with.
    this.child.on("error", () => {});
    this.child.stdin.on("error", () => {});
    this.child.on("exit", () => this.kill());
    this.gone = new Promise((resolve) => this.child.on("close", (status, signal) => resolve(signal ?? status ?? 1)));
  }

  kill(): void {
    this.isAlive = false;
    this.child.kill("SIGKILL");
    this.child.stdio[3]?.destroy();
  }

  /** Says why it ended before it had answered. */
  failure(ending: string | number): ClplayError {
    const cause = OUT_OF_MEMORY.test(this.errors)
      ? `passed the memory limit of ${formatBytes(limits.workerMemoryBytes)}, and was stopped`
      : typeof ending === "string"
        ? `crashed (${ending})`
        : `ended with exit status ${ending}: ${this.errors.trim().split("\n").at(-1)}`;
    return new ClplayError("failed", `${this.name} ${cause.replace(/[.: ]+$/, "")}.`);
  }
}

export const timedOut = (name: string, seconds: number) =>
  new ClplayError("failed", `${name} timed out after ${seconds} s, and was stopped.`);
