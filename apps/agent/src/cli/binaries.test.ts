import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { isCutOff } from "@clplay/cl-core/binaries";
import { expect, test } from "vitest";
import { kernel, kernelNames, sandboxForFile } from "../testing/builds.ts";

const sandbox = sandboxForFile();
const build = async (...args) => (await sandbox.clplay(["build", ...args, "--json"])).json;
const read = (name) => readFileSync(sandbox.path(name));
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

sandbox.write({ "fft.cl": kernel("fft") });
const [pocl, oclgrind] = (await build("fft.cl", "-d", "all", "-D", "N=4", "-o", "out/")).results;

test("each device's binary is saved with its record", () => {
  expect(readdirSync(sandbox.path("out"))).toHaveLength(4);
  expect(oclgrind.binary).toBe("out/fft_Oclgrind-Simulator.bin");
  expect(JSON.parse(read(`${pocl.binary}.json`))).toMatchObject({
    platform: "Portable Computing Language",
    options: expect.stringContaining("-DN=4"),
    sourceSha256: sha256(read("fft.cl")),
    binarySha256: sha256(read(pocl.binary)),
  });
});

test("a folder and a prefix each load the device's own binary", async () => {
  const { results } = await build("out", "out/fft", "-d", "all");
  expect(results.map((result) => [result.file, result.device, ...kernelNames(result)])).toEqual(
    [pocl, oclgrind, pocl, oclgrind].map(({ binary, device }) => [binary, device, "fft"]),
  );
  sandbox.write({ "bare/fft_oclgrind-simulator.bin": read(oclgrind.binary), "bare/fft.bin": read(pocl.binary) });
  expect((await build("bare/fft", "-d", "all")).results).toMatchObject([
    { file: "bare/fft.bin", ok: true },
    { file: "bare/fft_oclgrind-simulator.bin", ok: true },
  ]);
});

test("a C header compiles, and holds a binary that loads", async () => {
  sandbox.write({
    "2 fft.cl": kernel("fft"),
    "main.c":
      '#include <stdio.h>\n#include "fft.h"\nint main(void) { return !fwrite(program_2_fft_binary, sizeof program_2_fft_binary, 1, stdout); }',
  });
  await build("2 fft.cl", "-d", "oclgrind", "-D", "N=4", "-o", "fft.h");
  execFileSync("gcc", ["-std=c99", "-Wall", "-Werror", "main.c", "-o", "main"], { cwd: sandbox.cwd });
  sandbox.write({ "embedded.bin": execFileSync(sandbox.path("main")) });
  expect(kernelNames((await build("embedded.bin", "-d", "oclgrind")).results[0])).toEqual(["fft"]);
  expect(String(read("fft.h"))).toContain('#define PROGRAM_2_FFT_DEVICE "Oclgrind Simulator"');
});

test("SPIR-V that clplay has compiled builds and runs, and one that is too new is explained", async () => {
  // Of Debian's drivers only Clover takes SPIR-V, in version 1.0. This gives it a device.
  const clover = { env: { OCL_ICD_VENDORS: "/etc/OpenCL/vendors/mesa.icd", LP_CL: "1", CLPLAY_OCLGRIND: "" } };
  sandbox.write({ "scale.cl": "kernel void scale(global int *x, int by) { x[get_global_id(0)] *= by; }" });
  await sandbox.clplay(["asm", "scale.cl", "--target", "spirv", "-o", "scale.spv"]);
  const args = [{ buffer: "x" }, { value: 3, type: "int" }];
  sandbox.write({
    "new.spv": read("scale.spv").fill(4, 5, 6),
    "scale.clplay.json": {
      version: 1,
      main: "scale.spv",
      files: { "scale.spv": { path: "scale.spv" } },
      buffers: { x: { type: "int", init: { kind: "values", values: [1, 2, 3] }, expect: { values: [3, 6, 9] } } },
      launches: [{ kernel: "scale", global: [3], args }],
    },
  });
  const [run, byFlags, tooNew] = await Promise.all([
    sandbox.clplay(["run", "scale.clplay.json", "--json"], clover),
    sandbox.clplay(["run", "scale.spv", "--arg", "by=3"], clover),
    sandbox.clplay(["build", "new.spv"], clover),
  ]);
  expect(run.json).toMatchObject({ results: [{ verdict: "passed", buffers: { x: { values: [3, 6, 9] } } }] });
  expect(byFlags.stderr).toContain("The driver does not tell the parameters of scale. Give all 2 arguments");
  expect(tooNew.stdout + tooNew.stderr).toMatch(/It is SPIR-V 1\.4, and llvmpipe.* lists only 1\.0\./);
});

test("the wrong device's binary, a cut-off one and SPIR-V that is not taken each get their own error", async () => {
  const spirv = Uint32Array.of(0x07230203, 0x10000, 0, 9, 0, 0x50036, 1, 3, 0, 2, 0x10038);
  sandbox.write({
    "foreign.bin": read(pocl.binary),
    "cut.bin": read(pocl.binary).subarray(0, -100),
    "changed.bin": read(oclgrind.binary).subarray(0, -8),
    "changed.bin.json": read(`${oclgrind.binary}.json`),
    "k.spv": new Uint8Array(spirv.buffer),
  });
  const { results } = await build(pocl.binary, "foreign.bin", "cut.bin", "changed.bin", "k.spv", "-d", "oclgrind");
  expect(results.map(({ diagnostics: [{ message, hint }] }) => `${message} ${hint}`)).toEqual(
    [
      /was built for .* not for Oclgrind/,
      /CL_INVALID_BINARY.*"PoCL program"/,
      /is cut off/,
      /cut off or changed/,
      /SPIR-V, which .* does not take/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("PoCL's binary is known to be cut off at any length", () => {
  const bytes = read(pocl.binary);
  const lengths = Array.from({ length: bytes.length - 7 }, (_, at) => at + 8);
  expect(lengths.filter((length) => !isCutOff(bytes.subarray(0, length)))).toEqual([bytes.length]);
});

test("a folder with no binary for the device lists what it has", async () => {
  sandbox.write({ "other/fft_a.bin": read(pocl.binary), "other/fft_a.bin.json": read(`${pocl.binary}.json`) });
  expect((await build("other", "-d", "oclgrind")).error.message).toMatch(
    /None of the binaries.*\n +other\/fft_a.bin, for /,
  );
});
