import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";

export const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

export const compileApplication = (sandbox, name, ...flags) =>
  execFileSync("gcc", [beside(`captured-${name}.c`), "-o", name, ...flags, "-lOpenCL"], { cwd: sandbox.cwd });

export const documentAt = (sandbox, path) => JSON.parse(readFileSync(sandbox.path(path), "utf8"));

export async function replay(sandbox, path) {
  const { json } = await sandbox.clplay(["run", path, "--repeats", "0", "--json", "--no-watch"]);
  expect(json.error).toBeUndefined();
  const [result] = json.results;
  return { ...result, said: result.diagnostics.map(({ message }) => message).join("\n") };
}
