import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { sandboxForFile } from "../../testing/builds.ts";
import { exampleNames, examplesFolder } from "../../testing/examples.ts";
import { documentWith, errorsOf } from "../../testing/running.ts";
import { checkOf } from "../../testing/watching.ts";

const sandbox = sandboxForFile();
sandbox.write({
  "right.cl": "kernel void k(global int *o) { o[get_global_id(0)] = 1; }",
  "racy.cl": "kernel void k(global int *o) {\n  o[0] = get_global_id(0);\n}",
});
const NO_CLANG = { CLPLAY_CLANG: "" };
const run = async (args, env = {}) => (await sandbox.clplay(["run", ...args, "--json"], { env })).json.results[0];
const errorLines = ({ diagnostics }) =>
  diagnostics.filter(({ severity }) => severity === "error").map(({ line }) => line);

describe("what cannot be watched", () => {
  it("runs as before with no clang, and lists the skipped check", async () => {
    const result = await run(["right.cl"], NO_CLANG);
    expect([result.verdict, result.buffers.o.values[9]]).toEqual(["unchecked", 1]);
    expect(checkOf(result, "bounds")).toMatchObject({
      outcome: "skipped",
      reason: expect.stringContaining("clang was not found"),
    });
  });

  it("does the same for a binary", async () => {
    await sandbox.clplay(["build", "right.cl", "-o", "right.bin"]);
    const result = await run(["right.cl", "--binary", "right.bin"]);
    expect([result.buffers.o.values[9], checkOf(result, "bounds").reason]).toEqual([1, "Not watched: it is a binary."]);
  });

  it("is checked by Oclgrind alone, and fails where that is missing too", async () => {
    const simulated = await run(["racy.cl", "--check"], NO_CLANG);
    expect([errorLines(simulated), checkOf(simulated, "races").outcome]).toEqual([[2], "failed"]);
    const neither = await run(["right.cl", "--check"], { ...NO_CLANG, CLPLAY_OCLGRIND: "" });
    expect([neither.verdict, errorsOf(neither)]).toEqual([
      "failed",
      expect.stringMatching(/could not be made.*clang.*Oclgrind/),
    ]);
  });
});

describe("Oclgrind's second opinion", () => {
  it("is merged with the device's findings, and the result says who looked", async () => {
    const { stdout, status } = await sandbox.clplay(["run", "racy.cl", "--check"]);
    expect([status, stdout.match(/racy\.cl:2:3: error: data race/g)?.length, /\(Oclgrind\)/.test(stdout)]).toEqual([
      1,
      1,
      false,
    ]);
    expect(checkOf(await run(["right.cl", "--check"]), "races").reason).toMatch(
      /^Looked for on .*\. Looked for by Oclgrind too\.$/,
    );
  });

  it("adds what the device does not look for", async () => {
    sandbox.write({
      "pixel.cl":
        "kernel void k(write_only image2d_t o) {\n  write_imagef(o, (int2)(0), (float4)(get_global_id(0)));\n}",
    });
    const result = await run(["pixel.cl", "--check", "--global", "4"]);
    expect([errorLines(result), checkOf(result, "races").reason]).toEqual([[2], "Found by Oclgrind alone."]);
  });

  it("is left out where it would take long, and does not fail a kernel that it cannot run", async () => {
    const large = await run(["right.cl", "--check", "--global", "1000000"]);
    expect([large.verdict, checkOf(large, "races").reason]).toEqual(["passed", expect.stringContaining("too long")]);
    sandbox.write({
      "own.cl":
        "#ifndef POCL_DEVICE_ADDRESS_BITS\n#error no\n#endif\nkernel void k(global int *o) { o[get_global_id(0)] = 1; }",
    });
    const unbuilt = await run(["own.cl", "--check"]);
    expect([unbuilt.verdict, checkOf(unbuilt, "races").reason]).toEqual([
      "passed",
      expect.stringContaining("Oclgrind does not build it"),
    ]);
  });
});

it("names no winner of a sweep that reads outside its buffer or has a race, though its output is right", async () => {
  const source = `kernel void k(global const float *x, global float *y) {
  int i = get_global_id(0);
  float s = i;
  for (int j = 0; j < (FAST ? 1 : 3000); j++) s = sqrt(s + j);
  y[i] = s + x[i + FAST % 2] == -1 ? 1 : 2;
  if (FAST == 2 && y[i ^ 1] == 3) y[i] = 3;
}`;
  sandbox.write({
    "sweep.clplay.json": documentWith(source, {
      defines: { FAST: 0 },
      tune: { defines: { FAST: [0, 1, 2] }, local: [[64]] },
    }),
  });
  const { json } = await sandbox.clplay(["tune", "sweep.clplay.json", "--json"]);
  expect(json.best.defines).toEqual({ FAST: "0" });
  expect(json.trials.find(({ defines }) => defines.FAST === "1")).toMatchObject({
    outcome: "wrong",
    message: expect.stringMatching(/^k\.cl:5:14: x\[1024\] read/),
  });
  expect(json.trials.find(({ defines }) => defines.FAST === "2").message).toContain("data race on y");
});

/** All take minutes, so the others are left to `THOROUGH=1`. These have barriers, images and a fault, and then atomics and tiles. */
const ON_RUSTICL = ["reduction", "blur", "race"];
const USUAL = { rusticl: ON_RUSTICL, PoCL: [...ON_RUSTICL, "histogram", "matmul"] };
/** Enough for many work-groups, and no more. */
const SMALLER = { transpose: ["-D", "N=128"], saxpy: ["-D", "N=16384"] };

describe.each([
  ["PoCL", {}],
  ["rusticl", { OCL_ICD_VENDORS: "/etc/OpenCL/vendors/rusticl.icd", RUSTICL_ENABLE: "llvmpipe" }],
])("with every probe on %s", (driver, env) => {
  it("a barrier orders what one work-item has written before all that the others read", async () => {
    sandbox.write({
      "one.cl": `kernel void k(global int *o) {
  local int t[16];
  if (get_local_id(0) == 0) for (int i = 0; i < 16; i++) t[i] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  o[get_global_id(0)] = t[15 - get_local_id(0)];
}`,
    });
    const result = await run(["one.cl", "--check", "--local", "16"], { ...env, CLPLAY_OCLGRIND: "" });
    expect([result.verdict, errorsOf(result)]).toEqual(["passed", ""]);
  });

  const examples = process.env.THOROUGH ? exampleNames : USUAL[driver];
  it.each(examples)("%s gives the plain run's output", async (name) => {
    const { checks } = await run([join(examplesFolder, `${name}.clplay.json`), "--check", ...(SMALLER[name] ?? [])], {
      ...env,
      CLPLAY_OCLGRIND: "",
    });
    const others = checks
      .filter((check) => check.outcome !== "passed" && check.name !== "expect")
      .map((check) => `${check.name} ${check.outcome}`);
    expect(others, JSON.stringify(checks)).toEqual(name.startsWith("race") ? ["races failed"] : []);
  });
});
