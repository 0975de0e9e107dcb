// The real `npm start`, in a checkout whose build, doctor and package manager only say that they were called.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { sandboxForFile } from "../../testing/builds.ts";
import { repository } from "../../testing/harness.ts";
import { pretending } from "../../testing/other-system.ts";

const NOBODY = 65_534;
const sandbox = sandboxForFile();
const checkout = sandbox.path("My Projects (new)");
const bareMachine = { devices: [], problems: [{ driver: "loader", message: "No driver." }], tools: [] };
const programs = {
  "My Projects (new)/node_modules/.bin/turbo": '#!/bin/sh\necho "called: turbo $*"',
  "bin/sudo": '#!/bin/sh\necho "called: sudo $*"',
  "bin/apt-get": '#!/bin/sh\necho "called: apt-get $*"',
  "bin/apt-cache": "#!/bin/sh\nexit 1",
};
sandbox.write({
  ...programs,
  "My Projects (new)/package-lock.json": "{}",
  "My Projects (new)/node_modules/.installed-lock.json": "{}",
  "My Projects (new)/apps/agent/dist/clplay.js": `console.log(process.argv[2] ? '${JSON.stringify(bareMachine)}' : "called: clplay")`,
});
cpSync(join(repository, "scripts"), join(checkout, "scripts"), { recursive: true });
for (const name of Object.keys(programs)) chmodSync(sandbox.path(name), 0o755);
chmodSync(sandbox.root, 0o755);
chmodSync(join(checkout, "node_modules"), 0o777);
beforeEach(() => rmSync(join(checkout, "node_modules/.offered-clangd"), { force: true }));

/** As a user who is not root. With keys to answer, it runs on a terminal. */
async function start({ keys, env = {} } = {}) {
  const [command, ...args] = keys
    ? ["script", "-qec", `"${process.execPath}" scripts/start.mjs`, "/dev/null"]
    : [process.execPath, "scripts/start.mjs"];
  const child = spawn(command, args, {
    cwd: checkout,
    env: { PATH: `${sandbox.path("bin")}:${process.env.PATH}`, ...env },
    ...(process.getuid() === 0 && { uid: NOBODY, gid: NOBODY }),
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (chunk) => {
      output += chunk;
      if (output.includes("[y/N]") && String(chunk).includes("]")) child.stdin.write(keys);
    });
  const [status] = await once(child, "close");
  return { status, output, calls: output.match(/(?<=called: ).*/g) };
}

const INSTALL = "sudo apt-get install -y --no-install-recommends ocl-icd-libopencl1 pocl-opencl-icd clang clangd";

test("a user who is not root sees the commands before the question, and a yes runs just those", async () => {
  const { status, output, calls } = await start({ keys: "y\r" });
  expect(output.split("Run these now? [y/N]")[0]).toContain(`  sudo apt-get update\r\n  ${INSTALL}\r\n`);
  expect([status, ...calls]).toEqual([0, "turbo run build", "sudo apt-get update", INSTALL, "clplay"]);
});

test.each([
  ["a no", "n\r"],
  ["Enter alone", "\r"],
  ["the end of input", "\x04"],
  ["no terminal", undefined],
])("with %s nothing is installed, and clplay starts", async (_, keys) => {
  const { status, output, calls } = await start({ keys });
  expect(output).toContain(INSTALL);
  expect([status, ...calls]).toEqual([0, "turbo run build", "clplay"]);
});

test("Ctrl+C at the question ends it all", async () => {
  const { status, calls } = await start({ keys: "\x03" });
  expect([status, ...calls]).toEqual([130, "turbo run build"]);
});

test("on Windows, whose commands go through a shell, it starts in a path with a space", async () => {
  // Node takes any shell in this variable, and double quotes mean the same to both.
  cpSync(join(repository, "apps/agent/src/testing/other-system.cjs"), sandbox.path("other-system.cjs"));
  const env = { ...pretending("win32", sandbox.path("other-system.cjs")), comspec: "/bin/sh" };
  const { status, calls } = await start({ env });
  expect([status, ...calls]).toEqual([0, "turbo run build", "clplay"]);
});
