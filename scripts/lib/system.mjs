import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline/promises";
import { attempt } from "./commands.mjs";

/** @param {string} name */
export const onPath = (name) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

/** @param {string} question */
async function agrees(question) {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // At a question, Ctrl+C is only a key.
  terminal.on("SIGINT", () => process.exit(130));
  const answer = await terminal.question(`${question} [y/N] `).catch(() => "");
  terminal.close();
  return /^y/i.test(answer.trim());
}

/** The plain `clangd` package can be many versions behind the newest that the distribution has. */
export const NEWER_CLANGD = "clangd-19";

/** @param {string} name */
function bestPackage(name) {
  const isOffered = (/** @type {string} */ other) => spawnSync("apt-cache", ["show", other]).status === 0;
  return name === "clangd" && isOffered(NEWER_CLANGD) ? NEWER_CLANGD : name;
}

/**
 * Installs Debian packages: directly as root, and otherwise after showing the command and asking.
 * @param {{ what: string, packages: string[] }[]} needs
 * @returns {Promise<boolean>} whether they were installed
 */
export async function installSystemPackages(needs) {
  if (needs.length === 0) return true;
  const what = needs.map((need) => need.what).join("; ");
  if (!onPath("apt-get")) {
    console.log(`Please install with your system's package manager: ${what}.`);
    return false;
  }
  const isRoot = process.getuid?.() === 0;
  const apt = [...(isRoot ? [] : ["sudo"]), "apt-get"];
  const install = () => [
    ...apt,
    "install",
    "-y",
    "--no-install-recommends",
    ...needs.flatMap(({ packages }) => packages.map(bestPackage)),
  ];
  console.log(`Missing: ${what}. To install:\n  ${apt.join(" ")} update\n  ${install().join(" ")}`);
  if (!isRoot && !(await agrees("Run these now?"))) return false;
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  // One unreachable source fails the update, and the packages may well come from another.
  attempt([...apt, "update"], { env });
  return attempt(install(), { env }) === 0;
}
