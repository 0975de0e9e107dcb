import { build, installPackages } from "./lib/workspace.mjs";

if (process.argv.includes("--install")) installPackages();
build();
