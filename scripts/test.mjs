import { readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, quietTools, root, run, tool } from "./lib/commands.mjs";
import { installTestNeeds } from "./lib/needs.mjs";
import { build, installPackages } from "./lib/workspace.mjs";

installPackages();
build();
await installTestNeeds();

run(["npm", "run", "lint"]);
run(["npm", "run", "typecheck"]);

run([process.execPath, "scripts/test-install.mjs"]);

const [unitReport, browserReport] = ["unit", "browser"].map((name) => join(root, `.cache/${name}-tests.json`));
run([tool("vitest"), "run", "--reporter=default", "--reporter=json", `--outputFile=${unitReport}`]);
const status = attempt([tool("playwright"), "test", "--reporter=list,json"], {
  cwd: join(root, "e2e"),
  env: { ...quietTools, PLAYWRIGHT_JSON_OUTPUT_FILE: browserReport },
});

const [unit, { stats }] = [unitReport, browserReport].map((file) => JSON.parse(readFileSync(file ?? "", "utf8")));
console.log(`${unit.numPassedTests + stats.expected} passed, ${stats.unexpected} failed`);
process.exit(status);
