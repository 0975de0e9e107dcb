import { type ChildProcess, fork, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { Client, socketUrl } from "@clplay/protocol";
import { WebSocket } from "ws";
import type { Tasks } from "./bare/tasks.ts";

/** The bundles lie two folders below the root. */
export const root = fileURLToPath(new URL("../..", import.meta.url));
export const CLPLAY = [process.execPath, join(root, "apps/agent/dist/clplay.js")];
export const POCL = "Portable Computing Language";

/** Where both sides run: the same drivers, with the same caches off. */
export class Stage {
  readonly folder = mkdtempSync(join(tmpdir(), "clplay-bench-"));
  readonly env: NodeJS.ProcessEnv;
  readonly bareScript: string[];
  private children: ChildProcess[] = [];

  constructor(readonly platform: string) {
    const [TMPDIR, CLPLAY_HOME, POCL_CACHE_DIR] = ["tmp", "home", "pocl"].map((name) => join(this.folder, name));
    mkdirSync(TMPDIR ?? "");
    const drivers =
      platform === POCL
        ? {
            OCL_ICD_VENDORS: `${dirname(this.write("vendors/pocl.icd", "libpocl.so.2"))}/`,
            OCL_ICD_FILENAMES: undefined,
          }
        : {};
    this.env = {
      ...process.env,
      ...drivers,
      TMPDIR,
      CLPLAY_HOME,
      POCL_CACHE_DIR,
      POCL_KERNEL_CACHE: "0",
      // Reading these takes Node three times as long as starting, which would flatter every ratio to it.
      NODE_EXTRA_CA_CERTS: undefined,
      CUDA_CACHE_DISABLE: "1",
    };
    this.bareScript = [process.execPath, join(root, ".cache/bench/bare.js"), platform];
    process.on("exit", () => {
      this.stopAll();
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
    });
  }

  write(name: string, content: string | object): string {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
    return path;
  }

  /** `done` gives the milliseconds, and fails if the command does. */
  start([command = "", ...args]: string[]) {
    const startedAt = performance.now();
    const child = spawn(command, args, { env: this.env, cwd: this.folder, stdio: "ignore" });
    const done = once(child, "exit").then(([status]) =>
      status === 0
        ? performance.now() - startedAt
        : Promise.reject(new Error(`${args.slice(0, 4).join(" ")} ended with ${status}.`)),
    );
    return { pid: child.pid ?? 0, done };
  }

  readonly time = (...words: string[]) => this.start(words).done;

  async serve(...args: string[]) {
    const [node = "", ...script] = CLPLAY;
    const child = spawn(node, [...script, "--no-open", "--port", "0", ...args], {
      env: this.env,
      cwd: this.folder,
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.children.push(child);
    const [line] = await once(createInterface(child.stdout), "line");
    const url = new URL(/http\S+/.exec(line)?.[0] ?? "");
    const socket = socketUrl(url.origin, url.hash.replace("#token=", ""));
    return { child, pid: child.pid ?? 0, url, socket, client: await Client.connect(new WebSocket(socket)) };
  }

  /** An agent, and the device that is measured. */
  async agent(...args: string[]) {
    const agent = await this.serve(...args);
    const found = (await agent.client.call("devices", {})).devices.find(({ platform }) =>
      platform.includes(this.platform),
    );
    if (!found) throw new Error(`There is no device on ${this.platform}.`);
    return { ...agent, device: found.id };
  }

  /** A bare host in a process of its own. */
  bare() {
    const [, script = "", ...args] = this.bareScript;
    const child = fork(script, args, { env: this.env, stdio: ["ignore", "ignore", "ignore", "ipc"] });
    this.children.push(child);
    return async <Name extends keyof Tasks>(
      name: Name,
      params: Parameters<Tasks[Name]>[0],
    ): Promise<ReturnType<Tasks[Name]>> => {
      const stop = new AbortController();
      child.send({ name, params });
      const crashed = once(child, "exit", stop).then(() =>
        Promise.reject(new Error(`The bare host ended during ${name}.`)),
      );
      const [{ result }] = await Promise.race([once(child, "message"), crashed]).finally(() => stop.abort());
      return result;
    };
  }

  stopAll(): void {
    for (const child of this.children.splice(0)) child.kill();
  }
}
