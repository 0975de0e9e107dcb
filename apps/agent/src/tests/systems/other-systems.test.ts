// What macOS and Windows do differently, as far as Linux can be made to do it too.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { prepareSource } from "@clplay/engine/build/prepare-source";
import { findOclgrind } from "@clplay/engine/drivers/discover";
import { guardScript } from "@clplay/engine/language/tool-process";
import { Tree } from "@clplay/engine/language/tree";
import { layOut } from "@clplay/jobs/lay-out";
import { splitOptions } from "@clplay/source/options";
import { deviceOf, targetNamed } from "@clplay/source/targets";
import { expect, onTestFinished, test, vi } from "vitest";
import { kernel, places, sandboxForFile } from "../../testing/builds.ts";
import { testDevices } from "../../testing/harness.ts";
import { pretending } from "../../testing/other-system.ts";

const sandbox = sandboxForFile();

function onWindows() {
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => platform.mockRestore());
}

/** Variables for a system on which Oclgrind's runtime has this name, and its command is on the path. */
function withOclgrind(platform, name) {
  mkdirSync(sandbox.path(`${platform}/lib`), { recursive: true });
  symlinkSync(join(dirname(findOclgrind(process.env)), "liboclgrind-rt.so"), sandbox.path(`${platform}/lib/${name}`));
  return { env: { ...pretending(platform), PATH: `${sandbox.path(`${platform}/bin`)}:${process.env.PATH}` } };
}

test("behind a linked temporary folder, a header's errors and definitions are in the header", async () => {
  symlinkSync(sandbox.env.TMPDIR, sandbox.path("linked"));
  const client = await (await sandbox.serve([], { env: { TMPDIR: sandbox.path("linked") } })).connect();
  const files = {
    "k.cl": `#include "h.h"\n${kernel("k", "\none();")}`,
    "h.h": "\n\nint one(void) { return missing; }\n",
  };
  const params = { device: (await testDevices(client)).pocl.id, document: { version: 1, main: "k.cl", files } };
  for (const method of ["analyze", "build"])
    expect(places(await client.call(method, params))[0]).toBe("h.h:3:24 error");
  expect(await client.call("definition", { ...params, file: "k.cl", line: 3, column: 2 })).toMatchObject({
    places: [{ file: "h.h", range: { startLineNumber: 3 } }],
  });
});

test("on macOS, Oclgrind is found by the path and runs with no loader", async () => {
  sandbox.write({ "overrun.cl": kernel("k", "o[1 << 20] = 1;") });
  const args = ["run", "overrun.cl", "-d", "oclgrind", "--no-watch", "--global", "1", "--arg", "o=0"];
  const { status, stdout, stderr } = await sandbox.clplay(args, withOclgrind("darwin", "liboclgrind-rt.dylib"));
  expect([status, stdout + stderr]).toEqual([1, expect.stringMatching(/overrun\.cl:1:.*FAILED.*Oclgrind/s)]);
});

test("where a memory limit is refused, a tool starts quietly, and is still stopped past the limit", async () => {
  const refusing = 'ulimit() { [ "$1" = -c ] || { echo "cannot modify limit" >&2; return 1; }; }';
  const hog = "globalThis.kept = Buffer.alloc(2 ** 27, 1); setInterval(() => {}, 1000)";
  const script = `${refusing}\n${guardScript(2 ** 17)}`;
  const tool = spawn("/bin/sh", ["-c", script, "tool", process.execPath, "-e", hog], {
    stdio: ["ignore", "ignore", "pipe", "pipe"],
    detached: true,
  });
  const [errors, [, signal]] = await Promise.all([tool.stderr.toArray(), once(tool, "exit")]);
  expect([errors.join(""), signal]).toEqual(["out of memory\n", "SIGKILL"]);
});

const CLIMBING = {
  "my kernels/fft/k.cl": `#include "../../common.h"\n#include "near.h"\n${kernel()}`,
  "my kernels/fft/near.h": "#warning near\n",
  "common.h": "\n#warning common\n",
};

test("on Windows, which takes `..` off a path before it follows a link, an include still finds its file", () => {
  onWindows();
  const document = { version: 1, main: "my kernels/fft/k.cl", files: CLIMBING };
  const { job } = prepareSource({ document }, deviceOf(targetNamed("llvm")));
  const base = sandbox.path("build");
  layOut(base, job);
  const words = splitOptions(job.options);
  const first = words[words.indexOf("-I") + 1];
  // `join` resolves a path as Windows does.
  expect(readFileSync(join(base, first, "../../common.h"), "utf8")).toBe(CLIMBING["common.h"]);
  expect(readFileSync(join(base, first, "near.h"), "utf8")).toBe(CLIMBING["my kernels/fft/near.h"]);
});

test("on Windows, those files keep their names in a driver's log", async () => {
  sandbox.write(CLIMBING);
  const args = ["build", "my kernels/fft/k.cl", "-d", "oclgrind", "--json"];
  const { json } = await sandbox.clplay(args, withOclgrind("win32", "oclgrind-rt.dll"));
  expect(json.results[0].options).toContain('-I "inc0/my kernels/fft"');
  expect(places(json.results[0])).toEqual([
    "common.h:2:2 warning",
    "my kernels/fft/k.cl:1:10 note",
    "my kernels/fft/near.h:1:2 warning",
    "my kernels/fft/k.cl:2:10 note",
  ]);
});

test("on Windows, the copy of a file on a share or a drive leads back to it", () => {
  onWindows();
  const tree = new Tree("/scratch");
  for (const path of ["//server/share/a/k.cl", "C:/a/k.cl", "/clplay-document/k.cl"])
    expect(tree.originalOf(tree.copyOf(path))).toBe(path);
});

test("on Windows, which has no SIGPIPE, a closed pipe ends the command quietly", async () => {
  const child = sandbox.spawn(["--help"], { env: pretending("win32") });
  child.stdout.destroy();
  const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  expect([errors.join(""), status]).toEqual(["", 141]);
});
