import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  chmodSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { readFile } from "node:fs/promises";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { bundle, Sandbox } from "../testing/harness.ts";

const SOURCE = '#include "one.h"\nkernel void k(global float *y) { y[get_global_id(0)] += ONE; }\n';
const FILES = {
  "k.cl": SOURCE,
  "one.h": "#define ONE 1\n",
  "macro.cl": SOURCE.replace('#include "one.h"', "#define NAME(x) #x\n#include NAME(one.h)"),
  "pasted.h": "#define ONE 1\n",
  "pasted.cl": SOURCE.replace('#include "one.h"', "#define S(x) #x\n#define X(x) S(x)\n#include X(NAME.h)"),
  "state.csv": "1\n2\n",
  "expected.csv": "2\n3\n",
  "d.clplay.json": JSON.stringify({
    version: 1,
    main: "k.cl",
    files: Object.fromEntries(["k.cl", "state.csv", "expected.csv"].map((path) => [path, { path }])),
    buffers: { y: { init: { kind: "file", file: "state.csv" }, expect: { file: "expected.csv" } } },
    launches: [{ kernel: "k", global: [2] }],
    tune: { local: [[1], [2]] },
  }),
  "package.json": '{ "name": "mine" }\n',
  "cs/Fill.cs": "class Fill : SymbolKernel\r\n{\r\n  // Fills\r\n  public void Run(int[] o) { o[0] = 1; }\r\n}\r\n",
};

let sandbox: Sandbox;
beforeEach(() => {
  sandbox = new Sandbox();
  sandbox.write(FILES);
});
afterEach(() => sandbox.dispose());

const read = (name) => readFileSync(sandbox.path(name), "utf8");
const wordsOf = (line) => [...line.split(" "), ...(line.startsWith("import") ? [] : ["-d", "oclgrind"])];
const clplay = (line, options?) => sandbox.clplay(wordsOf(line), options);
const drafts = () => readdirSync(sandbox.cwd).filter((name) => name.startsWith(".clplay"));

/** Runs a script in which `clplay` is the command. With `mounts`, it has mounts of its own, which end with it. */
async function shell(script, { mounts = false } = {}) {
  const command = ["sh", "-c", `clplay() { "${process.execPath}" "${bundle}" "$@"; }\n${script}`];
  const [program, ...args] = mounts ? ["unshare", "-rm", ...command] : command;
  const child = spawn(program, args, { cwd: sandbox.cwd, env: sandbox.env });
  const [stdout, stderr] = [child.stdout, child.stderr].map(async (stream) => (await stream.toArray()).join(""));
  const [status] = await once(child, "close");
  return { status, stdout: await stdout, stderr: await stderr };
}

describe("an input is never replaced", () => {
  test.each([
    "export k.cl -o k.cl",
    "export k.cl -o one.h",
    "export macro.cl -o one.h",
    "export k.cl -o soft",
    "export k.cl -o hard",
    "export k.cl -o here/k.cl",
    "export k.cl -o new/../k.cl",
    "export k.cl --arg y=state.csv -o state.csv",
    "tune d.clplay.json -o d.clplay.json",
    "tune d.clplay.json -o state.csv",
    "run k.cl --save y=k.cl",
    "run d.clplay.json --save y=k.cl",
    "run d.clplay.json --save y=expected.csv",
    "build d.clplay.json -o expected.csv",
    "build k.cl -o soft",
    "build pasted.cl -D NAME=pasted -o pasted.h",
    "run pasted.cl -D NAME=pasted --save y=new/../pasted.h",
  ])("by %s", async (line) => {
    symlinkSync("k.cl", sandbox.path("soft"));
    symlinkSync(".", sandbox.path("here"));
    linkSync(sandbox.path("k.cl"), sandbox.path("hard"));
    expect(await clplay(line)).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("would overwrite"),
    });
    for (const [name, text] of Object.entries(FILES)) expect(read(name)).toBe(text);
  });

  test("when it comes on standard input", async () => {
    expect((await shell("clplay export - -d oclgrind -o k.cl < k.cl")).stderr).toContain("would overwrite");
    expect(read("k.cl")).toBe(SOURCE);
  });
});

test("a named output is written again through its link, with its mode, and a state is carried on", async () => {
  symlinkSync("state.csv", sandbox.path("link.csv"));
  chmodSync(sandbox.path("state.csv"), 0o640);
  expect((await clplay("run d.clplay.json --save y=link.csv")).status).toBe(0);
  expect((await clplay("run k.cl --arg y=state.csv --save y=state.csv")).status).toBe(0);
  expect(read("state.csv")).toBe("3\n4\n");
  expect(statSync(sandbox.path("state.csv")).mode & 0o777).toBe(0o640);
  expect(lstatSync(sandbox.path("link.csv")).isSymbolicLink()).toBe(true);
});

test.each(["build", "export"])("a header that %s wrote is written again", async (command) => {
  await clplay(`${command} k.cl -o out.h`);
  const first = read("out.h");
  expect((await clplay(`${command} k.cl -D TWO=2 -o out.h`)).status).toBe(0);
  expect(read("out.h")).not.toBe(first);
});

test.each([
  ["tune d.clplay.json -o k.cl/table.csv", "is not a folder"],
  ["tune d.clplay.json -o cs", "it is a folder"],
  ["run k.cl --save y=a.csv --save y=./a.csv", "two outputs"],
  ["run k.cl --arg y=data.npz:w --save y=data.npz", "does not write .npz"],
  ["run k.cl --save y=data.NPZ:w", "does not write .npz"],
  ["build k.cl -o package", "package.json is in the way"],
])("%s is refused before the work", async (line, message) => {
  const before = readdirSync(sandbox.cwd);
  expect(await clplay(line)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  expect([readdirSync(sandbox.cwd), read("package.json")]).toEqual([before, FILES["package.json"]]);
});

describe("a file that was not named is replaced until it is edited", () => {
  test("a binary in a folder, and its record", async () => {
    const binary = "out/k_Oclgrind-Simulator.bin";
    await clplay("build k.cl -o out/");
    expect((await clplay("build k.cl -D TWO=2 -o out/")).status).toBe(0);
    const record = read(`${binary}.json`);
    sandbox.write({ [`${binary}.json`]: record.replace("-DTWO=2", "-DTWO=3") });
    expect((await clplay("build k.cl -o out/")).stderr).toContain(`${binary}.json is in the way`);
    sandbox.write({ [`${binary}.json`]: record, [binary]: "mine" });
    expect((await clplay("build k.cl -o out/")).stderr).toContain(`${binary} is in the way`);
    expect([read(binary), read(`${binary}.json`)]).toEqual(["mine", record]);
  });

  test("a record of the first release", async () => {
    await clplay("build k.cl -o k.bin");
    sandbox.write({ "k.bin.json": read("k.bin.json").replace(/,\n *"recordSha256".*/, "") });
    expect((await clplay("build k.cl -o k.bin")).status).toBe(0);
  });

  test("an imported kernel", async () => {
    await clplay("import cs -o out");
    sandbox.write({
      "cs/Fill.cs": FILES["cs/Fill.cs"].replace("= 1", "= 27"),
      "out/Fill.cl": read("out/Fill.cl").replaceAll("\n", "\r\n"),
    });
    expect((await clplay("import cs -o out")).status).toBe(0);
    expect(read("out/Fill.cl")).toContain("= 27");
    appendFileSync(sandbox.path("out/Fill.cl"), "// mine\n");
    expect(await clplay("import cs -o out")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("in the way"),
    });
    expect(read("out/Fill.cl")).toContain("// mine");
  });
});

test("standard output, devices and pipes are written as they are", async () => {
  execFileSync("mkfifo", [sandbox.path("pipe.csv")]);
  const piped = readFile(sandbox.path("pipe.csv"), "utf8");
  expect((await clplay("run d.clplay.json --save y=pipe.csv --save y=/dev/null")).status).toBe(0);
  expect(await piped).toBe("2\n3\n");
  expect((await clplay("export k.cl -o /dev/stdout")).stdout).toContain("int main(");
  await shell("echo first > log; clplay export k.cl -d oclgrind -o /dev/stdout >> log");
  expect(read("log")).toMatch(/^first\n.*int main\(.*Wrote/s);
});

describe("an old file stays whole", () => {
  test("on a full disk", async () => {
    const { stdout, stderr } = await shell(
      `mkdir small && mount -t tmpfs -o size=16k none small && echo 7 > small/y.csv
      clplay run k.cl -d oclgrind --global 20000 --arg y=ramp --save y=small/y.csv
      ls -A small; cat small/y.csv`,
      { mounts: true },
    );
    expect([stdout, stderr]).toEqual(["y.csv\n7\n", "clplay: Cannot write small/y.csv: no space left on device.\n"]);
  });

  test.each(["SIGINT", "SIGKILL"])("at %s, and no draft is left for good", async (signal) => {
    // The second output is a pipe that nobody reads, which holds the first as a draft.
    execFileSync("mkfifo", [sandbox.path("pipe")]);
    const child = sandbox.spawn(wordsOf("run k.cl --save y=state.csv --save y=pipe"));
    await vi.waitUntil(() => drafts().length > 0, { timeout: 30_000 });
    child.kill(signal);
    await once(child, "exit");
    if (signal === "SIGKILL") await clplay("export k.cl -o k.c");
    expect([read("state.csv"), drafts()]).toEqual([FILES["state.csv"], []]);
  });
});

test("a sweep whose output cannot be written still prints its results", async () => {
  const { status, json, stderr } = await sandbox.clplay(["tune", "d.clplay.json", "-o", "/dev/full", "--json"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("Cannot write /dev/full: no space left")]);
  expect(json.trials.length).toBeGreaterThan(1);
});

test.each([
  ["4k", "head -c 4096 /dev/zero > $TMPDIR/filler; clplay build k.cl"],
  ["40k", "clplay build k.cl"],
  ["6m", "clplay run k.cl --global 4000000"],
])("a full temporary folder of %s is named", async (size, line) => {
  const { stdout, stderr } = await shell(`mount -t tmpfs -o size=${size} none $TMPDIR; ${line}`, { mounts: true });
  expect(stdout + stderr).toContain(`The temporary folder ${sandbox.env.TMPDIR} is full`);
  expect(stdout + stderr).not.toMatch(/driver|no OpenCL device/);
});
