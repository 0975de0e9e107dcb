// Installs clplay outside the checkout in each way that the README offers, and uses it there as an ordinary user.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { INPUTS, tryEveryCommand } from "./lib/command-trials.mjs";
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

/** A further driver adds a process to each command, certificates are most of Node's start, and peaks take seconds to measure. */
const THRIFT = {
  OCL_ICD_VENDORS: "/etc/OpenCL/vendors/pocl.icd",
  NODE_EXTRA_CA_CERTS: undefined,
  XDG_CACHE_HOME: subfolder("cache"),
};

/** A folder with the inputs. @param {string} name */
function homeFor(name) {
  const home = subfolder(`${name}-home`);
  for (const [file, text] of Object.entries(INPUTS)) {
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), text);
  }
  return home;
}

/** @param {string} name @param {string} clplay @param {string} modules */
async function tryEverything(name, clplay, modules) {
  assert.deepEqual(
    readdirSync(modules)
      .filter((module) => !module.startsWith(".") && module !== "clplay")
      .sort(),
    ["@koromix", "koffi"],
  );
  const home = homeFor(name);
  const user = {
    ...(process.getuid?.() === 0 && { uid: NOBODY, gid: NOBODY }),
    env: { ...env, ...THRIFT, HOME: home },
  };
  const text = (/** @type {string[]} */ ...args) => outputOf(home, [clplay, ...args], user);
  await tryEveryCommand({
    folder: join(realpathSync(clplay), "../../../.."),
    home,
    text,
    json: (...args) => JSON.parse(text(...args, "--json")),
    start: (...args) => spawn(clplay, args, { cwd: home, stdio: ["pipe", "pipe", "inherit"], ...user }),
  });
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

// npx prepares the package as the install above has, and takes as long again.
if (process.env.THOROUGH) {
  const home = homeFor("npx");
  const ran = outputOf(home, ["npx", "--yes", gitUrl, "run", "k.cl", "--arg", "x=1,2,3", "--json"], {
    env: { ...env, CLPLAY_HOME: home },
  });
  assert.deepEqual(JSON.parse(ran).results[0].buffers.x.values, [2, 4, 6]);
  console.log("ok: npx of a git URL");
}
