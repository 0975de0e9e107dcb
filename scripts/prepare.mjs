// npm runs this for `npm pack` and for an install from git, which need the build. It also runs it for each `npx clplay`
// in the checkout, and for an install without the development packages; those do not.
import { existsSync } from "node:fs";
import { clplay, tool } from "./lib/commands.mjs";
import { build } from "./lib/workspace.mjs";

const isNpx = process.env.npm_command === "exec" && existsSync(clplay);
if (!isNpx && existsSync(tool("turbo"))) build();
