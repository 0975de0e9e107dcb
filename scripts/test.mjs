import { readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, quietTools, root, runBeside, tool } from "./lib/commands.mjs";
import { buildWithTestNeeds } from "./lib/needs.mjs";

await buildWithTestNeeds();

const checks = ["lint", "typecheck"].map((script) => runBeside(["npm", "run", script]));
for (const checked of checks) await checked();

const [unitReport, browserReport] = ["unit", "browser"].map((name) => join(root, `.cache/${name}-tests.json`));
// Packing writes the build anew, which the browser tests use and the unit tests do not.
const installed = runBeside([process.execPath, "scripts/test-install.mjs"]);
// These tests use no network, and each of their many processes would take longer to read certificates than to start.
const env = { ...quietTools, NODE_EXTRA_CA_CERTS: undefined };
const unitStatus = attempt(
  [tool("vitest"), "run", "--reporter=default", "--reporter=json", `--outputFile=${unitReport}`],
  { env },
);
await installed();
if (unitStatus !== 0) process.exit(unitStatus);

const status = attempt([tool("playwright"), "test", "--reporter=list,json"], {
  cwd: join(root, "e2e"),
  env: { ...env, PLAYWRIGHT_JSON_OUTPUT_FILE: browserReport },
});

const [unit, { stats }] = [unitReport, browserReport].map((file) => JSON.parse(readFileSync(file ?? "", "utf8")));
console.log(`${unit.numPassedTests + stats.expected} passed, ${stats.unexpected} failed`);
process.exit(status);
