// Serves the page from `next dev` through the agent's origin, and restarts the agent when its source changes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { watch } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { attempt, clplay, quietTools, root } from "./lib/commands.mjs";
import { installPackages } from "./lib/workspace.mjs";

installPackages();

const probe = createServer().listen(0, "127.0.0.1");
await once(probe, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (probe.address());
probe.close();

const nextArguments = [
  join(root, "node_modules/next/dist/bin/next"),
  "dev",
  "--hostname",
  "127.0.0.1",
  "--port",
  String(port),
];
const next = spawn(process.execPath, nextArguments, {
  cwd: join(root, "apps/web"),
  env: quietTools,
  stdio: ["ignore", "ignore", "inherit"],
});
next.on("exit", (status) => process.exit(status ?? 1));
while (!(await fetch(`http://127.0.0.1:${port}`).catch(() => undefined))) await delay(200);

/** @type {import("node:child_process").ChildProcess | undefined} */
let agent;

async function restart() {
  const more = agent ? ["--no-open"] : [];
  if (agent?.kill()) await once(agent, "exit");
  if (attempt([process.execPath, "bundle.mjs"], { cwd: join(root, "apps/agent") }) !== 0) return;
  agent = spawn(process.execPath, [clplay, ...process.argv.slice(2), ...more], {
    cwd: process.env.INIT_CWD,
    stdio: "inherit",
    env: { ...process.env, CLPLAY_DEV_PORT: String(port) },
  });
}

let restarts = restart();
/** @type {NodeJS.Timeout | undefined} */
let timer;
for (const folder of ["apps/agent/src", "apps/worker/src", "packages"]) {
  watch(join(root, folder), { recursive: true }, () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      restarts = restarts.then(restart);
    }, 100);
  });
}
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(0));
process.on("exit", () => {
  for (const child of [next, agent]) child?.kill();
});
