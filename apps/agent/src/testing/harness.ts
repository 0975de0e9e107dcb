import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { Client, socketUrl } from "@clplay/protocol";
import { WebSocket } from "ws";

export const repository = fileURLToPath(new URL("../../../../", import.meta.url));
export const bundle = process.env.CLPLAY_TEST_BUNDLE ?? join(repository, "apps/agent/dist/clplay.js");

/** A private home, working directory and temporary folder, in which clplay sees PoCL and Oclgrind only. */
export class Sandbox {
  readonly root = mkdtempSync(join(tmpdir(), "clplay-test-"));
  readonly cwd = join(this.root, "work");
  readonly env = {
    ...process.env,
    CLPLAY_HOME: join(this.root, "home"),
    TMPDIR: join(this.root, "tmp"),
    OCL_ICD_VENDORS: "/etc/OpenCL/vendors/pocl.icd",
    OCL_ICD_FILENAMES: undefined,
    CLPLAY_TOKEN: undefined,
    // Reading them is a good part of Node's start, and clplay asks no other host.
    NODE_EXTRA_CA_CERTS: undefined,
    // Compilers spend a tenth of their time on a heap that grows a page at a time.
    GLIBC_TUNABLES: "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216:glibc.malloc.tcache_count=2000",
  };
  private readonly children = [];

  constructor() {
    for (const folder of [this.cwd, this.env.TMPDIR]) mkdirSync(folder);
  }

  path(name) {
    return join(this.cwd, name);
  }

  /** Writes files by relative name; an object becomes JSON. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(
        this.path(name),
        typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
      );
    }
  }

  spawn(args, { env = {}, cwd = this.cwd } = {}) {
    const child = spawn(process.execPath, [bundle, ...args], { cwd, env: { ...this.env, ...env } });
    this.children.push(child);
    return child;
  }

  /** Runs a command to its end. */
  async clplay(args, { input = "", ...options } = {}) {
    const child = this.spawn(args, options);
    const textOf = async (stream) => Buffer.concat(await stream.toArray()).toString();
    child.stdin.on("error", () => {}).end(input);
    const [stdout, stderr, [status]] = await Promise.all([
      textOf(child.stdout),
      textOf(child.stderr),
      once(child, "close"),
    ]);
    return { status, stdout, stderr, json: args.includes("--json") ? JSON.parse(stdout) : undefined };
  }

  /** Starts an agent on a free port, unless the arguments name one. */
  async serve(args = [], options = {}) {
    const child = this.spawn(["--port", "0", "--no-open", ...args], options);
    const failed = once(child, "close").then(() => Promise.reject(new Error(`The agent ended: ${errors}`)));
    let errors = "";
    child.stderr.on("data", (chunk) => {
      errors += chunk;
    });
    const [line] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
    const url = new URL(/http:\S+/.exec(line)[0]);
    const token = decodeURIComponent(url.hash.replace("#token=", ""));
    const connect = (socketOptions?) => Client.connect(new WebSocket(socketUrl(url.origin, token), socketOptions));
    return { child, url: url.href, origin: url.origin, port: Number(url.port), token, connect };
  }

  async dispose() {
    const running = this.children.filter((child) => child.exitCode === null && child.signalCode === null);
    await Promise.all(running.map((child) => child.kill() && once(child, "exit")));
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** The two drivers that every test machine must have. */
export async function testDevices(client, needsOclgrind = true) {
  const { devices } = await client.call("devices", {});
  const pocl = devices.find(({ platform }) => platform === "Portable Computing Language");
  const oclgrind = devices.find(({ type }) => type === "simulator");
  if (!pocl || (needsOclgrind && !oclgrind))
    throw new Error("PoCL and Oclgrind must be installed. `npm test` installs them.");
  return { pocl, oclgrind };
}
