import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** Bundles the present source for this test run, beside a one-line page: the browser tests cover the real one. */
export default function setup() {
  mkdirSync(".cache", { recursive: true });
  const folder = mkdtempSync(resolve(".cache/test-"));
  execFileSync(process.execPath, ["bundle.mjs", join(folder, "agent/dist")], { cwd: "apps/agent", stdio: "inherit" });
  mkdirSync(join(folder, "web/out"), { recursive: true });
  writeFileSync(join(folder, "web/out/index.html"), "<!doctype html><title>clplay</title><script>1</script>");
  process.env.CLPLAY_TEST_BUNDLE = join(folder, "agent/dist/clplay.js");
  return () => rmSync(folder, { recursive: true });
}
