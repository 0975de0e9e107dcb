// Installs clplay outside the checkout in each way that the README offers, and uses it there as an ordinary user.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "./lib/commands.mjs";

const NOBODY = 65_534;

const folder = mkdtempSync(join(tmpdir(), "clplay-install-"));
chmodSync(folder, 0o755);
process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

/** @param {string} name */
function subfolder(name) {
  mkdirSync(join(folder, name));
  chmodSync(join(folder, name), 0o777);
  return join(folder, name);
}

const outsideNpm = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_(registry|cafile|cache)$)|INIT_CWD)/.test(name)),
);
// A compiler that fails shows that installing needs none. The checkout's build cache saves building the same page twice more.
const env = { ...outsideNpm, CC: "false", CXX: "false", TURBO_CACHE_DIR: join(root, ".turbo/cache") };

/** @param {string} cwd @param {string[]} words @param {object} [options] */
const outputOf = (cwd, [command = "", ...args], options) =>
  execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe", ...options });

/** @param {string} name @param {string[]} clplay the command's first words @param {boolean} [asNobody] */
async function runKernel(name, clplay, asNobody = process.getuid?.() === 0) {
  const home = subfolder(`${name}-home`);
  const user = asNobody
    ? { uid: NOBODY, gid: NOBODY, env: { ...env, HOME: home } }
    : { env: { ...env, CLPLAY_HOME: home } };
  writeFileSync(join(home, "k.cl"), "kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }");
  const { results } = JSON.parse(outputOf(home, [...clplay, "run", "k.cl", "--arg", "x=1,2,3", "--json"], user));
  assert.deepEqual(results[0].buffers.x.values, [2, 4, 6]);
  return { home, user };
}

/** @param {string} name @param {string} clplay @param {string} modules */
async function tryEverything(name, clplay, modules) {
  assert.deepEqual(
    readdirSync(modules)
      .filter((module) => !module.startsWith(".") && module !== "clplay")
      .sort(),
    ["@koromix", "koffi"],
  );
  const { home, user } = await runKernel(name, [clplay]);
  writeFileSync(join(home, "Fill.cs"), "class Fill { public void Run(int[] x) { x[get_global_id(0)] = 1; } }");
  assert.match(outputOf(home, [clplay, "build", "Fill.cs"], user), /^SUCCESS/);
  const captured = outputOf(home, [clplay, "capture", "--json", "-o", "shots", "--", "clinfo"], user);
  // It says so if it sees no program, and clinfo builds one.
  assert.deepEqual(JSON.parse(captured).problems, []);
  const agent = spawn(clplay, ["--no-open", "--port", "0", "--json"], {
    cwd: home,
    stdio: ["ignore", "pipe", "inherit"],
    ...user,
  });
  try {
    const { url } = JSON.parse(String(await once(agent.stdout, "data")));
    const script = /src="(\/_next\/[^"]+\.js)"/.exec(await (await fetch(url)).text())?.[1];
    assert.equal((await fetch(new URL(script ?? "/missing", url))).status, 200);
  } finally {
    agent.kill();
  }
  console.log(`ok: ${name}`);
}

const prefix = subfolder("global");
const tarball = basename(
  outputOf(root, ["npm", "pack", "--silent", "--pack-destination", folder]).trim().split("\n").at(-1) ?? "",
);
outputOf(folder, ["npm", "install", "--global", "--prefix", prefix, `./${tarball}`]);
await tryEverything(
  "npm install -g of the packed file",
  join(prefix, "bin/clplay"),
  join(prefix, "lib/node_modules/clplay/node_modules"),
);

// A repository of the files as they are now, committed or not.
const repository = subfolder("repository");
const files = outputOf(root, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0");
for (const file of files.filter((name) => name && existsSync(join(root, name))))
  cpSync(join(root, file), join(repository, file));
for (const step of [
  "init --quiet",
  "add --all",
  "-c user.name=clplay -c user.email=clplay@localhost commit --quiet -m clplay",
])
  outputOf(repository, ["git", ...step.split(" ")]);
const gitUrl = `git+${pathToFileURL(repository)}`;

const project = subfolder("project");
writeFileSync(join(project, "package.json"), "{}");
outputOf(project, ["npm", "install", gitUrl]);
await tryEverything(
  "npm install of a git URL",
  join(project, "node_modules/.bin/clplay"),
  join(project, "node_modules"),
);

await runKernel("npx", ["npx", "--yes", gitUrl], false);
console.log("ok: npx of a git URL");
