import { execFile, execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, expect, it } from "vitest";
import { bundle, repository, Sandbox } from "../../testing/harness.ts";

const sandbox = new Sandbox();
afterAll(() => sandbox.dispose());

const crlf = (text) => text.replaceAll("\n", "\r\n");
const TOP = '#if __OPENCL_C_VERSION__ == 120\ntypedef float real;\n#endif\n#include "lib/all.h"\n';

it("serves Neovim, set up with the manual's lines", async () => {
  const [newer, older] = readFileSync(join(repository, "docs/editors.md"), "utf8").match(/(?<=```lua\n)[^`]*/g);
  const isOlder = /^NVIM v0\.(\d|10)\./.test(execFileSync("nvim", ["--version"], { encoding: "utf8" }));
  const kinetic = "real kinetic(Body b) { return b.mass; }\n";
  sandbox.write({
    "init.lua": isOlder ? older : newer,
    "bin/clplay": `#!/bin/sh\nexec "${process.execPath}" "${bundle}" "$@"\n`,
    ".git/HEAD": "",
    "k.cl": crlf(`${TOP}kernel void k(global real*o){Body body;\n/* é😀 */ o[0]=SCALE*kinetic(body);}\n`),
    "lib/all.h": 'typedef struct { real mass; real speed; } Body;\n#include "energy.h"\n',
    "lib/energy.h": kinetic,
  });
  chmodSync(sandbox.path("bin/clplay"), 0o755);
  const homes = ["CONFIG", "DATA", "STATE", "CACHE"].map((name) => [`XDG_${name}_HOME`, join(sandbox.root, "nvim")]);
  const env = { ...sandbox.env, ...Object.fromEntries(homes), PATH: `${sandbox.path("bin")}:${process.env.PATH}` };
  const script = fileURLToPath(new URL("neovim.lua", import.meta.url));
  const running = promisify(execFile)("nvim", ["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-S", script], {
    cwd: sandbox.cwd,
    env,
  });
  running.child.stdin.end();
  await running;

  const read = (name) => readFileSync(sandbox.path(name), "utf8");
  expect(JSON.parse(read("seen.json"))).toEqual({
    first: {
      source: "Portable Computing Language",
      message: expect.stringContaining("undeclared identifier"),
      text: "SCALE",
    },
    definition: kinetic.trim(),
    hover: expect.stringContaining("real kinetic(Body b)"),
    members: ["mass", "speed"],
    signature: expect.stringContaining("kinetic(Body b)"),
    symbols: ["real", "k"],
  });
  expect(read("k.cl")).toBe(
    crlf(`${TOP}kernel void k(global real *o)\n{\n    Body body;\n    /* é😀 */ o[0] = SCALE * energy(body);\n}\n`),
  );
  expect(read("lib/energy.h")).toBe(`#define SCALE 2\n${kinetic.replace("kinetic", "energy")}`);
});
