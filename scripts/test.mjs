import { readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, quietTools, root, runBeside, tool } from "./lib/commands.mjs";
import { installTestNeeds } from "./lib/needs.mjs";
import { build, installPackages } from "./lib/workspace.mjs";

installPackages();
build();

const checks = ["lint", "typecheck"].map((script) => runBeside(["npm", "run", script]));
await installTestNeeds();
for (const checked of checks) await checked();

const [unitReport, browserReport] = ["unit", "browser"].map((name) => join(root, `.cache/${name}-tests.json`));
// Packing writes the build anew, which the browser tests use and the unit tests do not.
const installed = runBeside([process.execPath, "scripts/test-install.mjs"]);
const unitStatus = attempt([
  tool("vitest"),
  "run",
  "--reporter=default",
  "--reporter=json",
  `--outputFile=${unitReport}`,
]);
await installed();
if (unitStatus !== 0) process.exit(unitStatus);

const status = attempt([tool("playwright"), "test", "--reporter=list,json"], {
  cwd: join(root, "e2e"),
  env: { ...quietTools, PLAYWRIGHT_JSON_OUTPUT_FILE: browserReport },
});

const [unit, { stats }] = [unitReport, browserReport].map((file) => JSON.parse(readFileSync(file ?? "", "utf8")));
console.log(`${unit.numPassedTests + stats.expected} passed, ${stats.unexpected} failed`);
process.exit(status);
