import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./stage.ts";

let edits = 1000;

/** A number that no earlier text has had, so that no cache can answer. */
export const fresh = () => ++edits;

export const smallKernel = () =>
  `kernel void k(global const float *in, global float *out) { out[get_global_id(0)] = in[get_global_id(0)] + ${fresh()}; }\n`;

export const withEdit = (source: string) => `${source}\nkernel void edit(global int *out) { *out = ${fresh()}; }\n`;

/** A folder of a Debian package. */
export function unpacked(name: string, path: string): string {
  const cwd = join(root, ".cache", name);
  if (!existsSync(join(cwd, path))) {
    mkdirSync(cwd, { recursive: true });
    execFileSync("sh", ["-c", `apt-get download ${name} && dpkg -x ${name}_*.deb .`], { cwd, stdio: "ignore" });
  }
  return join(cwd, path);
}

/** darktable's kernels. They are real sources that clplay was not written around. */
export function darktable() {
  const folder = unpacked("darktable", "usr/share/darktable/kernels");
  const files = readdirSync(folder)
    .filter((name) => name.endsWith(".cl"))
    .map((name) => join(folder, name));
  const basic = join(folder, "basic.cl");
  return { folder, files, basic, basicText: readFileSync(basic, "utf8"), options: `-I ${folder}` };
}

export const manyLines = (count: number) =>
  Array.from({ length: count / 10 }, (_, at) => [
    `kernel void k${at}(global float *x, int n)`,
    "{",
    "  int i = get_global_id(0);",
    "  float sum = 0;",
    "  for (int j = 0; j < n; j++) {",
    `    sum += x[j] * ${at};`,
    "  }",
    "  x[i] = sum;",
    "}",
    "",
  ]).flat();
