import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { clplay, root } from "./lib/commands.mjs";
import { askDoctor, CLANG, CLANGD, hasTool, POCL } from "./lib/needs.mjs";
import { installSystemPackages } from "./lib/system.mjs";
import { build, installPackages } from "./lib/workspace.mjs";

installPackages();
build();

const report = askDoctor();
const hasDevice = report.devices.some(({ type }) => type !== "simulator");
if (!hasDevice) {
  console.log("This machine has no OpenCL device.");
  for (const { driver, message } of report.problems) console.log(`  ${driver}: ${message}`);
}
// clangd is optional, so it is offered once and not at every start.
const offered = join(root, "node_modules/.offered-clangd");
const offersClangd = !hasTool(report, "clangd") && !existsSync(offered);
await installSystemPackages([
  ...(hasDevice ? [] : [POCL]),
  ...(hasTool(report, "clang") ? [] : [CLANG]),
  ...(offersClangd ? [CLANGD] : []),
]);
if (offersClangd) writeFileSync(offered, "");

// npm runs scripts in the checkout, but a file that the user names is relative to where they are.
process.chdir(process.env.INIT_CWD ?? ".");
await import(pathToFileURL(clplay).href);
