import { readFileSync } from "node:fs";
import { decodeLink } from "@clplay/protocol";
import { expect, test } from "vitest";
import { expectPass, useExporter } from "../../testing/exporter.ts";
import { documentWith, errorsOf, valuesOf } from "../../testing/running.ts";

const { binary, call, compile, sandbox } = useExporter();
const placesOf = ({ diagnostics }) =>
  diagnostics.flatMap(({ severity, file, line, column }) => (severity === "error" ? `${file}:${line}:${column}` : []));

const COMMON = `// Types\nR"(#include "real.h"\nreal twice(global real *x, int i) { return 2 * x[i]; }\n)"\n`;
const MAIN = `const char *source = STRINGIFY(\n  kernel void k(global real *x) { x[get_global_id(0)] = twice(x, get_global_id(0)); });\n`;
const HEADER = "typedef float real;\n";
const joined = (common = COMMON, main = MAIN) => ({
  version: 2,
  main: "src/k.cl",
  prelude: ["lib/common.opencl"],
  files: { "src/k.cl": main, "lib/common.opencl": common, "lib/real.h": HEADER },
});

test("a prelude and wrapped sources keep their places for the drivers, clangd and the watcher", async () => {
  const faulty = joined(COMMON.replace("2 *", "TWO *"), MAIN.replace("twice(x", "twice(y"));
  const places = ["lib/common.opencl:3:44", "src/k.cl:2:63"];
  for (const [method, driver] of [
    ["build", "pocl"],
    ["build", "oclgrind"],
    ["analyze", "pocl"],
  ]) {
    const result = await call(method, faulty, driver);
    expect([method, placesOf(result)]).toEqual([method, places]);
    expect(result.diagnostics[0].hint).toContain("-D TWO=VALUE");
  }
  const use = { file: "src/k.cl", line: 2, column: 58 };
  expect((await call("definition", joined(), "pocl", use)).places).toMatchObject([
    { file: "lib/common.opencl", range: { startLineNumber: 3, startColumn: 6 } },
  ]);
  const past = { ...joined(COMMON.replace("x[i]", "x[i + 1]")), buffers: { x: { count: 8 } } };
  expect(placesOf(await call("run", past, "pocl", { repeats: 0 }))).toEqual(["lib/common.opencl:3:48"]);
});

test("--prelude counts for a run, an export and a link, and is not written over", async () => {
  sandbox.write(joined().files);
  const given = ["src/k.cl", "--prelude", "lib/common.opencl"];
  const launch = [...given, "--arg", "x=[1,2]"];
  const { json } = await sandbox.clplay(["run", ...launch, "--no-watch", "--repeats", "0", "--json"]);
  expect([errorsOf(json.results[0]), valuesOf(json.results[0]).x]).toEqual(["", [2, 4]]);

  const refused = await sandbox.clplay(["export", ...launch, "-o", "lib/common.opencl"]);
  expect([refused.status, readFileSync(sandbox.path("lib/common.opencl"), "utf8")]).toEqual([2, COMMON]);
  expectPass(compile((await sandbox.clplay(["export", ...launch])).stdout)());
  expectPass(compile((await call("export", joined())).text)());

  const shared = await decodeLink((await sandbox.clplay(["share", ...given, "-I", "lib"])).stdout);
  expect([shared.version, shared.files[shared.prelude[0]]]).toEqual([2, COMMON]);
  expect(errorsOf(await call("build", shared))).toBe("");
});

test("a host's file is named for what it is", async () => {
  sandbox.write({ "host.py": "import pyopencl as cl\n", "t1.json": { ConfigurationSpace: {} } });
  const { json } = await sandbox.clplay(["build", "host.py", "--json"]);
  expect(errorsOf(json.results[0])).toMatch(/^host.py is a Python host program[^\n]*$/);
  expect((await sandbox.clplay(["run", "t1.json"])).stderr).toContain("t1.json is a Kernel Tuner file");
});

test("a binary is launched as its source is, by its record or beside that source, and else with a warning", async () => {
  const source = `typedef struct { float gain; int bias; } Params;
kernel void k(global float *out, Params p, int width) { out[get_global_id(1) * width + get_global_id(0)] = p.gain; }
kernel void plain(global float *out) { out[get_global_id(0) + get_global_id(1)] = 1; }`;
  const ofSource = documentWith(source, { launches: [{ kernel: "k", args: [{ name: "width", value: 48 }] }] });
  const wanted = await call("plan", ofSource, "pocl");
  expect(wanted.launches[0].global).toEqual([48, 48]);
  const { bytes, record } = await binary({ buildId: (await call("build", ofSource, "pocl")).buildId });
  const ofBinary = (files, more = {}) => ({
    ...ofSource,
    main: "k.bin",
    files: { "k.bin": { base64: Buffer.from(bytes).toString("base64") }, ...files },
    ...more,
  });
  for (const files of [{ "k.bin.json": JSON.stringify(record) }, ofSource.files])
    expect(await call("run", ofBinary(files), "pocl", { repeats: 0 })).toMatchObject({
      ok: true,
      diagnostics: [],
      setup: wanted,
    });

  const sized = {
    defines: { ROWS: 3 },
    buffers: {
      out: { count: 15, init: { kind: "values", values: Array(15).fill(7) }, expect: { values: Array(15).fill(1) } },
    },
    launches: [{ kernel: "k", global: [5, "ROWS"] }],
  };
  sandbox.write({ "sized.clplay.json": JSON.stringify({ ...ofSource, ...sized }) });
  await sandbox.clplay(["build", "sized.clplay.json", "-d", "Portable", "-o", "sized.bin"]);
  const { json } = await sandbox.clplay(["run", "sized.bin", "-d", "Portable", "--repeats", "0", "--json"]);
  expect(json.results[0]).toMatchObject({ verdict: "unchecked", launches: [{ global: [5, 3] }] });
  expect(json.results[0].setup.buffers).toEqual({ out: { type: "float", count: 15, init: { kind: "zero" } } });

  const released = { "k.bin.json": JSON.stringify({ ...record, layouts: undefined, usages: undefined }) };
  const { diagnostics } = await call("run", ofBinary(released, { launches: [{ kernel: "plain" }] }), "pocl", {
    repeats: 0,
  });
  expect(diagnostics).toMatchObject([{ severity: "warning", message: expect.stringContaining("are a guess") }]);
});
