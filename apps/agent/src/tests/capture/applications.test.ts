import { afterAll, expect, test } from "vitest";
import { beside, compileApplication, documentAt, replay } from "../../testing/capturing.ts";
import { Sandbox } from "../../testing/harness.ts";

const sandbox = new Sandbox();
const env = { POCL_CACHE_DIR: sandbox.path("pocl"), XDG_CACHE_HOME: sandbox.path("cache") };
afterAll(() => sandbox.dispose());

async function captureAndReplay(...command) {
  const { json, stderr } = await sandbox.clplay(["capture", "--json", "-o", "shots", "--", ...command], { env });
  expect(json, stderr).toMatchObject({ status: 0, notCaptured: [], problems: [] });
  for (const { file } of json.captures) expect((await replay(sandbox, file)).verdict, file).toBe("passed");
  return { ...json, output: stderr };
}

test("clpeak", async () => {
  const { kernels, captures, output } = await captureAndReplay("clpeak", "--kernel-latency");
  // It takes this from the profiling stamps of its launches' events.
  expect(output).toMatch(/Kernel launch latency : [1-9]/);
  const [{ launches, timed, estimated }] = kernels;
  expect([launches, timed + estimated]).toEqual([20_002, 20_002]);
  expect(captures).toMatchObject([{ file: "shots/global_bandwidth_v1_local_offset-1.clplay.json" }]);
}, 120_000);

test("PyOpenCL's generated reductions, which share a name", async () => {
  const { captures, output } = await captureAndReplay("/usr/bin/python3", beside("captured-reductions.py"));
  expect(output).toContain("99.0 4950j");
  expect(captures.map(({ kernel }) => kernel)).toEqual(["reduce_kernel_stage1", "reduce_kernel_stage1.2"]);
  const complex = documentAt(sandbox, captures[1].file);
  expect(complex.files["pyopencl-complex.h"]).toContain("cfloat_t");
  expect(JSON.stringify(complex)).not.toContain("dist-packages");
}, 120_000);

test("CLBlast's GEMM", async () => {
  compileApplication(sandbox, "gemm", "-lclblast");
  const { captures, output } = await captureAndReplay("./gemm");
  expect(output).toContain("20.73");
  expect(captures).toMatchObject([{ kernel: expect.stringMatching(/^Xgemm/) }]);
  expect(documentAt(sandbox, captures[0].file).buffers.cgm).toMatchObject({ type: "real", count: 1024 });
}, 120_000);
