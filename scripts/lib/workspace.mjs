import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run, tool } from "./commands.mjs";

/** Installs the packages, unless those of this very lock file are there already. */
export function installPackages() {
  const lock = readFileSync(join(root, "package-lock.json"), "utf8");
  const installed = join(root, "node_modules/.installed-lock.json");
  if (existsSync(installed) && readFileSync(installed, "utf8") === lock) return;
  console.log("Installing packages…");
  // Every native part comes ready built, so no package's script needs to run.
  run(["npm", "ci", "--ignore-scripts", "--include=dev"]);
  writeFileSync(installed, lock);
}

/** Turborepo builds only what has changed. Its words go to standard error, since `npm pack` prints on the other. */
export const build = () => run([tool("turbo"), "run", "build"], { stdio: ["ignore", 2, 2] });
