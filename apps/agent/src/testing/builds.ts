import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { constants, readdirSync, readFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { documentOf } from "@clplay/protocol";
import { afterAll, vi } from "vitest";
import { Sandbox, testDevices } from "./harness.ts";

export const CRASH = "#pragma clang __debug crash\n";

export const kernel = (name = "k", body = "o[0] = 1;") => `kernel void ${name}(global int *o) { ${body} }\n`;
export const kernelNames = (result) => result.kernels.map(({ name }) => name);
export const places = (result) =>
  result.diagnostics.map(({ file, line, column, severity }) => `${file}:${line}:${column} ${severity}`);

/** Retries an assertion until it holds. */
export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

/** A sandbox that lasts for the test file. */
export function sandboxForFile() {
  const sandbox = new Sandbox();
  afterAll(() => sandbox.dispose());
  return sandbox;
}

/** An agent with a client, and a short way to build a source or a part of a document. */
export async function startAgent(sandbox, args = []) {
  const agent = await sandbox.serve(args);
  const client = await agent.connect();
  const build = (device, content, { signal, on, ...params } = {}) => {
    const document =
      typeof content === "string" ? documentOf("k.cl", content) : { version: 1, main: "k.cl", ...content };
    return client.call("build", { device: device.id, document, ...params }, { signal, on });
  };
  return { ...agent, client, build, ...(await testDevices(client)) };
}

/** Empty for a process that has ended. */
export function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

export const isRunning = (pid) => procFile(pid, "cmdline") !== "";

/** The ids of an agent's worker processes, or of one driver's. */
export const workersOf = ({ child }, driver = "") =>
  readdirSync("/proc")
    .map(Number)
    .filter((pid) => procFile(pid, "status").includes(`\nPPid:\t${child.pid}\n`))
    .filter((pid) => procFile(pid, "cmdline").includes(`worker.js\0${driver}`));

/** A source that holds the compiler inside clBuildProgram, reading a named pipe, for as long as a test likes. */
export function gate(sandbox) {
  const pipe = join(sandbox.root, randomUUID());
  execFileSync("mkfifo", [pipe]);
  return {
    source: `#define PIPE "${pipe}"\n#include PIPE\n`,
    /** Resolves when the compiler has got there. Closing the result lets it go on. */
    reached: () => eventually(() => open(pipe, constants.O_WRONLY | constants.O_NONBLOCK)),
  };
}
