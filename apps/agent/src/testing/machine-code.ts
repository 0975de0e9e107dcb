import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sandboxForFile } from "./builds.ts";
import { repository } from "./harness.ts";

export const fixturePath = (name) => join(repository, "packages/source/src/machine-code/fixtures", name);
export const fixture = (name) => readFileSync(fixturePath(name), "utf8");
export const files = { "k.cl": fixture("k.cl"), "h.h": fixture("h.h") };
export const document = { version: 1, main: "k.cl", files };
export const SPILL = `#define COUNT 130\n__attribute__((reqd_work_group_size(1024, 1, 1))) ${fixture("spill.cl")}`;

export const placesOf = ({ lines }, pattern) => [
  ...new Set(lines.filter(({ text }) => pattern.test(text)).map(({ file, line }) => `${file}:${line}`)),
];

export function sandboxWithSources() {
  const sandbox = sandboxForFile();
  // NVIDIA's tools are not in Debian. The results must not depend on whether they are here.
  Object.assign(sandbox.env, { CLPLAY_PTXAS: "", CLPLAY_NVDISASM: "" });
  sandbox.write({ ...files, "spill.cl": SPILL });
  return sandbox;
}
