import { fileURLToPath } from "node:url";

const SCRIPT = fileURLToPath(new URL("other-system.cjs", import.meta.url));

/** Variables with which a process goes the ways that it has for another system, on Linux's files and drivers. */
export const pretending = (platform, script = SCRIPT) => ({
  NODE_OPTIONS: `--require "${script}"`,
  PRETENDED_PLATFORM: platform,
});
