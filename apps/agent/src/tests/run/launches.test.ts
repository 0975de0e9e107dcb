import { fileURLToPath } from "node:url";
import { afterEach, describe, expect, it } from "vitest";
import { useExporter, VENDORS } from "../../testing/exporter.ts";
import { compileLibrary } from "../../testing/fake-drivers.ts";
import { documentWith, errorsOf, range } from "../../testing/running.ts";

const { sandbox, call, exported } = useExporter();
const RUSTICL = "/etc/OpenCL/vendors/rusticl.icd";
sandbox.env.RUSTICL_ENABLE = "llvmpipe";

function withQuirk(quirk) {
  const source = fileURLToPath(new URL("../../testing/quirks-layer.c", import.meta.url));
  compileLibrary(sandbox, `${quirk}.so`, source, `-D${quirk}`);
  sandbox.env.OPENCL_LAYERS = sandbox.path(`${quirk}.so`);
}
afterEach(() => {
  sandbox.env.OPENCL_LAYERS = undefined;
});

async function command(name, document, vendors = VENDORS.pocl) {
  sandbox.write({ "k.clplay.json": document });
  const { json } = await sandbox.clplay([name, "k.clplay.json", "--json"], { env: { OCL_ICD_VENDORS: vendors } });
  return json.results?.[0] ?? json;
}

const groupsOf = (global, local, rest = {}) =>
  documentWith("kernel void k(global int *o) { o[get_global_id(0)] = get_local_size(0); }", {
    buffers: { o: { type: "int", count: global } },
    launches: [{ kernel: "k", global: [global], local: [local] }],
    ...rest,
  });

describe("a group larger than the driver reports for the kernel", () => {
  it("runs on rusticl, which reports 32", async () => {
    const { build, buffers } = await command("run", groupsOf(256, 256), RUSTICL);
    expect([build.kernels[0].workGroupSize, buffers.o.values]).toEqual([32, range(256, () => 256)]);
  });

  it("runs where the driver takes it, and has a reason where not, in exported C too", async () => {
    withQuirk("FEW_REGISTERS");
    expect((await command("run", groupsOf(1024, 512))).buffers.o.values[0]).toBe(512);
    const reason = /refused the local size .*CL_OUT_OF_RESOURCES.* 1024 work-items .* the driver promises 256/;
    expect(errorsOf(await command("run", groupsOf(1024, 1024)))).toMatch(reason);
    const program = await exported(groupsOf(1024, 1024), "pocl");
    expect(program(VENDORS.pocl)).toMatchObject({ status: 1, stderr: expect.stringMatching(reason) });
  });

  it("is tried by a sweep, which goes on after a refusal", async () => {
    withQuirk("FEW_REGISTERS");
    const document = documentWith("kernel void k(global int *o) { o[get_global_id(0)] = 7; }", {
      launches: [{ kernel: "k", global: [1024], local: [64] }],
    });
    const { trials } = await command("tune", document);
    expect(trials.slice(-2)).toMatchObject([
      { local: [512], outcome: "timed" },
      { local: [1024], outcome: "invalid", message: expect.stringContaining("Use a smaller local size") },
    ]);
  });
});

it("runs a smaller last group on Oclgrind, with the option that its refusal names", async () => {
  expect(errorsOf(await call("run", groupsOf(6, 4)))).toContain("build with -cl-std=CL2.0");
  const allowed = groupsOf(6, 4, { options: "-cl-std=CL2.0" });
  expect((await call("run", allowed)).buffers.o.values).toEqual([4, 4, 4, 4, 2, 2]);
  const program = await exported(allowed);
  expect(program().stdout).toContain(" 4 4 4 4 2 2\n");
  expect(program(VENDORS.pocl).status).toBe(1);
});

describe("times", () => {
  // No processor takes a million square roots, each after the other, in less than half a millisecond.
  const source =
    "kernel void k(global float *o) { float s = o[0]; for (int i = 0; i < 50000; i++) s = ROOTS(ROOTS(ROOTS(ROOTS(s)))); o[0] = s; }";
  const slow = documentWith(`#define ROOTS(s) sqrt(2 + sqrt(2 + sqrt(2 + sqrt(2 + sqrt(2 + s)))))\n${source}`, {
    launches: [{ kernel: "k", global: [1] }],
  });
  const notesOf = ({ diagnostics }) => diagnostics.filter(({ message }) => message.includes("profiling stamps"));

  it("come from the stamps where those keep time", async () => {
    const result = await command("run", slow);
    expect([result.timedBy, notesOf(result), result.total]).toEqual(["profiling", [], undefined]);
    expect((await exported(slow, "pocl"))(VENDORS.pocl).stdout).not.toContain("by the clock");
  });

  it.each([
    ["stand still, on rusticl", RUSTICL],
    ["count ticks", VENDORS.pocl, "TICKS"],
    ["are 0 for kernels alone", VENDORS.pocl, "STILL_KERNELS"],
  ])("come from the clock, and say so, where the stamps %s", async (_, vendors, quirk) => {
    if (quirk) withQuirk(quirk);
    const result = await command("run", slow, vendors);
    expect([result.timedBy, notesOf(result).length]).toEqual(["clock", 1]);
    expect(result.launches[0].minMs).toBeGreaterThan(0.5);
    const { stdout } = (await exported(slow, "pocl"))(vendors);
    expect(Number(/k: ([\d.]+) ms, by the clock/.exec(stdout)?.[1])).toBeGreaterThan(0.5);
  });

  it("of several launches have a total", async () => {
    const twice = { ...slow, launches: [...slow.launches, ...slow.launches] };
    const { launches, total } = await call("run", twice, "pocl", { repeats: 1 });
    expect(total).toMatchObject({ count: 1, medianMs: launches[0].medianMs + launches[1].medianMs });
    sandbox.write({ "twice.clplay.json": twice });
    expect((await sandbox.clplay(["run", "twice.clplay.json"])).stdout).toMatch(/^total: .* median of/m);
    expect((await exported(twice, "pocl"))(VENDORS.pocl).stdout).toMatch(/^ {2}total: [\d.]+ ms/m);
  });
});

it.each(["pocl", "oclgrind"])("a kernel with a built-in's name keeps it on %s, and in exported C", async (driver) => {
  const source = `kernel void step(global int *o) { o[0] = 1; } // Not _cl_step.
    kernel void _cl_own(global int *o) { o[1] = 2; }`;
  const document = documentWith(source, {
    buffers: { o: { type: "int", count: 2, expect: { values: [1, 2] } } },
    launches: ["step", "_cl_own"].map((kernel) => ({ kernel, global: [1] })),
  });
  const { ok, build } = await call("run", document, driver);
  expect([ok, build.kernels.map(({ name }) => name)]).toEqual([true, ["step", "_cl_own"]]);
  const program = await exported(document, driver);
  expect([program(VENDORS.pocl).status, program(VENDORS.oclgrind).status]).toEqual([0, 0]);
});
