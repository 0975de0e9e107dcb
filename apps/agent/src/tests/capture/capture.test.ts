import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { startCapture } from "@clplay/engine/capture/start";
import { decodeLink, encodeLink } from "@clplay/protocol";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { compileApplication, documentAt, replay } from "../../testing/capturing.ts";
import { repository, Sandbox, testDevices } from "../../testing/harness.ts";

const STRICT = ["-Wall", "-Wextra", "-Wshadow", "-Werror"];
const SANITIZED = ["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

const sandbox = new Sandbox();
const env = {
  CLPLAY_CC: ["gcc", ...STRICT, ...SANITIZED].join(" "),
  // The application leaves its objects to the system, and its crash is meant.
  ASAN_OPTIONS: "detect_leaks=0:handle_segv=0",
  POCL_CACHE_DIR: sandbox.path("pocl"),
};
beforeAll(() => void compileApplication(sandbox, "app", ...SANITIZED, "-pthread"));
afterAll(() => sandbox.dispose());

const capture = (folder, flags, command, more = {}) =>
  sandbox.clplay(["capture", "-o", folder, ...flags, "--", ...command], { env: { ...env, ...more } });

function integersOf(folder, document, name) {
  const bytes = readFileSync(sandbox.path(join(folder, document.files[name].path)));
  return Array.from({ length: bytes.length / 4 }, (_, at) => bytes.readInt32LE(at * 4));
}

test("clang too compiles the library with no warning, and it needs no OpenCL header", () => {
  const folder = join(repository, "packages/engine/native");
  const sources = readdirSync(folder).filter((name) => name.endsWith(".c"));
  const headers = execFileSync("clang", ["-std=gnu11", ...STRICT, "-fsyntax-only", "-MD", "-MF", "-", ...sources], {
    cwd: folder,
  });
  expect(String(headers)).toContain("opencl.h");
  expect(String(headers)).not.toContain("CL/");
});

describe("an application with every kind of launch", () => {
  const parts = ["kinds", "threads", "programs", "odd", "unsteady"];
  const captured = {};
  beforeAll(async () => {
    Object.assign(captured, await capture("shots", [], ["./app", ...parts]));
  }, 120_000);

  test("prints what it prints alone, and then comes the table of its kernels", () => {
    const alone = execFileSync("./app", parts, { cwd: sandbox.cwd, env: { ...sandbox.env, ...env }, stdio: "pipe" });
    expect([captured.status, captured.stdout], captured.stderr).toEqual([0, String(alone)]);
    expect(captured.stdout).toContain("event 11f0, queue 1, profiling -7");
    // Three threads and a child process, each with a context of its own.
    expect(captured.stderr).toMatch(/^bump +98 +[\d.]+ .s +bump-1\.clplay\.json$/m);
    expect(captured.stderr).toContain("launch 1 of shared, since argument 0 points to shared virtual memory (SVM).");
  });

  test("only the user can read the captures, and nothing else is left", () => {
    const names = readdirSync(sandbox.path("shots"), { recursive: true }).map(String);
    expect(["", ...names].filter((name) => statSync(sandbox.path(join("shots", name))).mode & 0o077)).toEqual([]);
    expect(names.filter((name) => !/^data(\/\w+\.bin)?$|\.clplay\.json$/.test(name))).toEqual([]);
  });

  test("every kind of argument is held as it was after the launch's events, and replays", async () => {
    const document = documentAt(sandbox, "shots/kinds-1.clplay.json");
    expect(document).toMatchObject({ version: 2, options: "-DFACTOR=3" });
    expect(document.files["types.h"]).toContain("Params");
    const args = [
      { name: "out", buffer: "out" },
      { name: "same", buffer: "out" },
      { name: "low", buffer: "low" },
      { name: "high", buffer: "low", offset: 256 },
      { name: "apart", buffer: "apart" },
      { name: "none", buffer: null },
      { name: "tile", localBytes: 32 },
      { name: "params", value: [120, 5, 0.1] },
      { name: "scale", value: [1, 2, 20] },
      { name: "zero", file: "zero-value.bin", format: "raw" },
      { name: "big", value: "2305843009213693953" },
      ...["items", "hidden", "input", "picture"].map((name) => ({ name, buffer: name })),
      { name: "sampler", sampler: { normalized: true, addressing: "repeat", filter: "nearest" } },
      { name: "layers", buffer: "layers" },
    ];
    expect(document.launches).toEqual([{ kernel: "kinds", global: [16], local: [8], offset: [2], args }]);
    expect(document.buffers).toMatchObject({
      low: { type: "int", count: 384 },
      apart: { count: 16 },
      items: { type: "Item", count: 17 },
      input: { expect: { file: "input-before.bin" } },
      layers: { image: { order: "RGBA", kind: "2d_array" }, shape: [4, 2, 2] },
    });
    const firstOf = (name) => integersOf("shots", document, name)[0];
    expect(["input-before.bin", "low-before.bin", "out-after.bin"].map(firstOf)).toEqual([1000, 256, 31]);

    const result = await replay(sandbox, "shots/kinds-1.clplay.json");
    expect(result.verdict, result.said).toBe("passed");
    expect(result.said).not.toContain("unchanged");
    const compared = result.checks.flatMap(({ buffer }) => buffer ?? []);
    expect(compared).toEqual(["out", "low", "apart", "items", "hidden", "input", "layers"]);
  });

  test.each([
    ["loaded", { main: "program.bin" }],
    ["joined", { main: "joined.cl", prelude: ["linked-1.cl"], files: { "lib/helper.h": "int helper(int x);" } }],
    // As one text, one source's macro would change the other.
    ["apart", { main: "program.bin", files: { "linked-2.cl.txt": expect.stringContaining("#define N 10") } }],
  ])("a program from a binary or a link step replays: %s", async (kernel, fields) => {
    expect(documentAt(sandbox, `shots/${kernel}-1.clplay.json`)).toMatchObject(fields);
    expect((await replay(sandbox, `shots/${kernel}-1.clplay.json`)).verdict).toBe("passed");
  });

  test("a failed build has its source, options and log, and a refused launch its status", () => {
    expect(documentAt(sandbox, "shots/failed-build-1.clplay.json")).toMatchObject({
      options: "-DX=1",
      files: { "program.cl": "kernel void k() { undeclared = 1; }" },
      capture: { log: expect.stringContaining("undeclared identifier") },
    });
    expect(documentAt(sandbox, "shots/refused-1.clplay.json").capture.notes[0]).toContain("CL_INVALID_WORK_GROUP_SIZE");
  });

  test("a launch that changes nothing does not pass, and one that is not repeatable is told so", async () => {
    expect(await replay(sandbox, "shots/idle-1.clplay.json")).toMatchObject({
      verdict: "unchecked",
      said: expect.stringContaining("changed none of its buffers"),
    });
    expect(await replay(sandbox, "shots/tick-1.clplay.json")).toMatchObject({
      verdict: "failed",
      said: expect.stringContaining("not repeatable: two runs from the same inputs differ in x"),
    });
  });

  test("the page is given the list, and large data stays on disk until it is shared", async () => {
    const client = await (await sandbox.serve(["shots"], { env: { CLPLAY_OCLGRIND: "" } })).connect();
    const { opening: first } = await client.call("opening", {});
    const { captures } = await client.call("captures", { workspace: first.workspace.id });
    expect(captures).toHaveLength(9);
    expect([captures[0].name, captures[8].name]).toEqual([first.name, "failed-build-1.clplay.json"]);
    const times = captures.slice(0, 8).map(({ deviceMs }) => deviceMs);
    expect(times).toEqual(times.toSorted((a, b) => b - a));

    const { id: workspace } = captures.find(({ name }) => name === "bump-1.clplay.json");
    const { document } = (await client.call("opening", { id: workspace })).opening;
    expect(document.files["table-before.bin"]).toEqual({ onDisk: 2 ** 21 });
    const params = { device: (await testDevices(client, false)).pocl.id, document, watch: false, repeats: 0 };
    expect((await client.call("run", { ...params, workspace })).verdict).toBe("passed");
    const detached = await client.call("run", params);
    expect(detached.diagnostics[0].message).toContain("table-before.bin lies on disk beside a document");

    await expect(encodeLink(document, "")).rejects.toThrow("does not fit in a link: table-before.bin (2 MiB).");
    const packed = await client.call("pack", { workspace, document });
    const shared = await decodeLink(await encodeLink(packed.document, "http://localhost"));
    expect(Buffer.from(shared.files["table-before.bin"].base64, "base64")).toHaveLength(2 ** 21);
  });
});

test("a buffer's image, Latin-1 text and a header that a macro names replay, and idle launches do no harm", async () => {
  const { status, stdout, stderr } = await capture("rare", [], ["./app", "rare"]);
  expect([status, stdout], stderr).toEqual([0, "texels 1\nlatin -20\nnamed 7\nempty 0\ncancelled -14\n"]);
  expect(stderr).toContain("launch 1 of empty, since it has no work-items");
  expect(stderr).toContain("launch 1 of cancelled, since it had not started");
  expect(stderr).toContain("named-1.clplay.json: Not all of its headers");
  for (const kernel of ["texels", "latin", "named"]) {
    const result = await replay(sandbox, `rare/${kernel}-1.clplay.json`);
    expect(result.verdict, result.said).toBe("passed");
  }
});

test("a range of launches stores equal data once, stops at the limit, and replaces no earlier capture", async () => {
  // Each launch has the same table of 2 MiB, and its input is the last one's result.
  const { json } = await capture("range", ["--json", "--launches", "2-6", "--limit", "4.5M"], ["./app", "few"]);
  expect(json.captures.map(({ launch }) => launch)).toEqual([2, 3, 4, 5, 6]);
  expect(readdirSync(sandbox.path("range/data"))).toHaveLength(1 + 6);
  expect(integersOf("range", documentAt(sandbox, "range/bump-4.clplay.json"), "x-before.bin")[0]).toBe(3);

  const printed = await sandbox.clplay(["run", "range/bump-4.clplay.json", "--no-watch", "--repeats", "0"]);
  expect(printed.stdout).toContain("mean 35.5, matches x-after.bin\n");

  const limited = await capture("range", ["--json", "--launches", "all", "--limit", "1M"], ["./app", "few"]);
  expect(limited.json).toMatchObject({ status: 0, captures: [], kernels: [{ name: "bump", launches: 8, timed: 8 }] });
  expect(limited.json.notCaptured).toMatchObject([{ launch: 1, reason: expect.stringContaining("limit of 1 MiB") }]);

  const again = await capture(
    "range",
    ["--json", "--launches", "2", "--kernel", "bump", "--kernel", "blur"],
    ["./app", "few"],
  );
  expect(again.json.captures).toMatchObject([{ file: "range/bump-2-2.clplay.json" }]);
  expect(again.json.problems).toEqual(["No kernel named blur was launched."]);
  expect(readdirSync(sandbox.path("range/data"))).toHaveLength(1 + 6);
});

test("the inputs of a launch that crashes are on disk, or the launch is named", async () => {
  const first = await capture("crash", ["--kernel", "other"], ["./app", "crash"]);
  expect(first.status).toBe(139);
  expect(first.stderr).toContain("give --kernel wild --launches 2.");
  await capture("crash", ["--launches", "2"], ["./app", "crash"]);
  const document = documentAt(sandbox, "crash/wild-2.clplay.json");
  expect(integersOf("crash", document, "x-before.bin")).toEqual([1, 1, 2, 3]);
  expect(document.buffers.x.expect).toBeUndefined();
  expect(document.capture.notes[0]).toContain("the application ended during it");
});

test.each([
  ["a loader without layers, which takes the library for a driver", "unset OPENCL_LAYERS;"],
  ["a process in which both ways are open", ""],
])("%s", async (_, before) => {
  sandbox.write({ "vendors/pocl.icd": readFileSync(sandbox.env.OCL_ICD_VENDORS) });
  const script = `echo $OCL_ICD_FILENAMES > vendors/own.icd; ${before} OCL_ICD_VENDORS=$PWD/vendors exec ./app few`;
  const { json } = await capture("patched", ["--json"], ["sh", "-c", script]);
  expect(json.kernels).toMatchObject([{ name: "bump", launches: 8, timed: 8 }]);
  expect(integersOf("patched", documentAt(sandbox, json.captures[0].file), "x-after.bin")[0]).toBe(1);
});

test("input, output, the exit status and signals pass through", async () => {
  const args = ["capture", "-o", "none", "sh", "-c"];
  const echoed = await sandbox.clplay([...args, "cat; exit 7"], { env, input: "typed" });
  expect(echoed).toMatchObject({ status: 7, stdout: "typed", stderr: expect.stringContaining("no OpenCL program") });

  async function endingOf(script) {
    const child = sandbox.spawn([...args, script], { env });
    await once(child.stdout, "data");
    child.kill("SIGTERM");
    return once(child, "exit");
  }
  expect(await endingOf("trap 'exit 5' TERM; echo; while sleep 0.05; do :; done")).toEqual([5, null]);
  expect(await endingOf("echo; exec sleep 20")).toEqual([null, "SIGTERM"]);
  expect(readdirSync(sandbox.path("none"))).toEqual([]);
});

test("what cannot work is refused with its cause", async () => {
  sandbox.write({ file: "" });
  const refusals = await Promise.all([
    capture("none", [], ["./missing"]),
    capture("file/shots", [], ["true"]),
    capture("none", ["--launches", "0"], ["true"]),
    capture("none", [], ["true"], { CLPLAY_CC: "no-such-compiler" }),
  ]);
  const causes = ["Cannot run ./missing", "Cannot write in file/shots", "first launch is 1", "needs a C compiler"];
  expect(refusals).toMatchObject(causes.map((cause) => ({ status: 2, stderr: expect.stringContaining(cause) })));
  await expect(startCapture("none", {}, "", "darwin")).rejects.toThrow("Linux only");
});
