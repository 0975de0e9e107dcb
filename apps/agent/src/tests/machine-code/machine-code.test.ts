import { execFileSync } from "node:child_process";
import { documentOf } from "@clplay/protocol";
import { describe, expect, test } from "vitest";
import { eventually, gate, kernel, startAgent } from "../../testing/builds.ts";
import { document, files, placesOf, SPILL, sandboxWithSources } from "../../testing/machine-code.ts";

const sandbox = sandboxWithSources();
const { client, pocl, oclgrind } = await startAgent(sandbox);

const idOf = (name) => ({ pocl: pocl.id, oclgrind: oclgrind.id })[name] ?? `target:${name}`;
const asm = (name, params = {}, options?) => client.call("asm", { device: idOf(name), document, ...params }, options);
const build = (name, own = document) => client.call("build", { device: idOf(name), document: own });
const tool = (name, ...args) => execFileSync(name, args, { cwd: sandbox.cwd, encoding: "utf8" });
const { tools, codeTools } = await client.call("tools", {});
const pathOf = (name) => [...tools, ...codeTools].find((each) => each.name === name).path;

test.each([
  ["pocl", "assembly", /mulps|mulss|fmul/, /sqrt/],
  ["pocl", "llvm", /fmul/, /call.*sqrt/],
  ["oclgrind", "llvm", /fmul/, /call.*sqrt/],
  ["gfx1030", "amdgcn", /v_mul_f32/, /v_sqrt_f32/],
  ["dg2", "gen", /mul .*:f /, /math\.sqt/],
  ["sm_90", "ptx", /mul\.(rn\.)?f32/, /sqrt\./],
  ["spirv", "spirv", /OpFMul/, / sqrt /],
  ["llvm", "llvm", /fmul/, /call.*sqrt/],
])(
  "on %s, %s leads from an instruction to its line, in headers and in called functions",
  async (name, language, multiply, root) => {
    const [first] = (await asm(name, { language, kernel: "first" })).results;
    expect(first).toMatchObject({ language, kernels: [{ name: "first" }] });
    expect(placesOf(first, multiply)).toEqual(["h.h:2"]);
    expect(placesOf(first, root)).toEqual([]);
    expect(first.lines.some(({ file, line }) => file === "k.cl" && line === 5)).toBe(true);
    expect(
      first.lines.filter(({ kind, text }) => kind === "directive" || /\.loc\b|!dbg|OpLine|\/tmp/.test(text)),
    ).toEqual([]);
    const [second] = (await asm(name, { language, kernel: "second", directives: true })).results;
    expect(placesOf(second, root)).toContain("h.h:5");
    expect(second.lines.some(({ kind }) => kind === "directive")).toBe(true);
  },
);

test("PoCL's code is for the launch's local size, given or chosen by the driver", async () => {
  const codeFor = async (launch) =>
    (await asm("pocl", { kernel: "first", language: "", launches: [{ kernel: "first", ...launch }] })).results[0];
  const multiplies = ({ lines }) => lines.filter(({ text }) => /mul[ps]s|fmul/.test(text)).length;
  const one = await codeFor({ global: ["2 * 32"], local: [1] });
  expect([one.notes[0], multiplies(one)]).toEqual(["This is the code for the local size 1×1×1.", 1]);
  const launches = [{ kernel: "k", global: [96] }];
  const own = { ...documentOf("k.cl", kernel("k", "o[get_global_id(0)] = get_local_size(0);")), launches };
  const { buffers } = await client.call("run", { device: pocl.id, document: own, watch: false });
  expect((await codeFor({ global: [96] })).notes[0]).toContain(` ${buffers.o.values[0]}×1×1.`);
});

describe("resources agree with the tool's own report, and a spill is a warning at its line", () => {
  const spill = documentOf("spill.cl", SPILL);
  const atStore = { severity: "warning", file: "spill.cl", line: 6, message: expect.stringContaining("spills") };

  test("AMD", async () => {
    const target = [
      "--target=amdgcn-amd-amdhsa",
      "-mcpu=gfx1030",
      `--rocm-device-lib-path=${pathOf("rocm-device-libs")}`,
    ];
    const report = tool(pathOf("clang"), ...target, "-O3", "-S", "-o", "-", "spill.cl");
    const told = (name) => Number(new RegExp(`; ${name}(?::| =) (\\d+)`).exec(report)[1]);
    const { results, spills } = await asm("gfx1030", { document: spill });
    expect(results[0].kernels).toMatchObject([
      {
        registers: told("NumVgprs"),
        scalarRegisters: told("NumSgprs"),
        privateMemoryBytes: told("ScratchSize"),
        codeBytes: told("codeLenInByte"),
        spillBytes: 4 * report.match(/4-byte Folded Spill/g).length,
        occupancy: { waves: 4 * told("Occupancy"), limit: "registers", groupSize: 1024, isGuess: false },
      },
    ]);
    expect(results[0].notes[0]).toContain("not AMD's own");
    expect(spills).toContainEqual(expect.objectContaining(atStore));
    expect((await build("gfx1030", spill)).diagnostics).toEqual(spills);
    expect((await asm("gfx1030")).results[0].kernels.map(({ localMemoryBytes }) => localMemoryBytes)).toEqual([0, 256]);
  });

  test("Intel", async () => {
    const report = tool(pathOf("ocloc"), "compile", "-file", "spill.cl", "-device", "dg2", "-out_dir", "ocloc");
    const [waveSize, registers, spilt] = /SIMD(\d+) allocated (\d+) regs and spilled around (\d+)/
      .exec(report)
      .slice(1)
      .map(Number);
    // The compiler goes over a program again after a spill, which must not cost the other kernels their figures.
    const { results, spills } = await asm("dg2", { document: documentOf("spill.cl", `${SPILL}\n${kernel("calm")}`) });
    expect(results[0].kernels).toMatchObject([
      { waveSize, registers, spillBytes: 32 * spilt },
      { name: "calm", spillBytes: 0, localMemoryBytes: 0, occupancy: { groupSize: 256 } },
    ]);
    expect(spills).toContainEqual(expect.objectContaining(atStore));
    expect((await asm("dg2")).results[0].kernels.map(({ localMemoryBytes }) => localMemoryBytes)).toEqual([0, 256]);
  });
});

describe("a compile-only target", () => {
  test.each(["gfx1030", "dg2", "sm_90"])(
    "%s gives errors their places, with defines that need a wrapper",
    async (name) => {
      const faulty = {
        ...document,
        defines: { SUM: "1 + 2" },
        files: { ...files, "h.h": "\nint f() { return SUM + zz; }" },
      };
      const { ok, diagnostics } = await build(name, faulty);
      expect([ok, diagnostics[0]]).toMatchObject([false, { severity: "error", file: "h.h", line: 2, column: 24 }]);
    },
  );

  test.each([
    ["gfx1030", "amdgcn", /v_mul_f32/],
    ["sm_90", "ptx", /mul\./],
    ["spirv", "spirv", /OpFMul/],
    ["llvm", "llvm", /fmul/],
    ["pocl", "assembly", /mul[ps]s|fmul/],
  ])(
    "the binary of %s has no debugging information, and is disassembled when dropped",
    async (name, language, multiply) => {
      const { bytes, record } = await client.call("binary", { buildId: (await build(name)).buildId });
      expect(Buffer.from(bytes).toString("latin1") + record.options).not.toMatch(
        /\.debug_|\.loc\s|DebugInfo|h\.h|-g\b/,
      );
      const dropped = {
        version: 1,
        main: "k.bin",
        files: { "k.bin": { base64: Buffer.from(bytes).toString("base64") } },
      };
      const { results, kernelNames } = await asm("pocl", { document: dropped, kernel: "first" });
      expect([results[0].language, kernelNames]).toEqual([language, ["first", "second"]]);
      expect(results[0].lines.some(({ text }) => multiply.test(text))).toBe(true);
      if (name !== "gfx1030") return;
      const { registers, occupancy } = (await asm(name, { kernel: "first" })).results[0].kernels[0];
      expect(results[0].kernels[0]).toMatchObject({ registers, occupancy });
    },
  );

  test("says that nothing runs on it, and serves clangd", async () => {
    const params = { device: "target:gfx1030", document: documentOf("k.cl", kernel("k", "zz;")) };
    for (const method of ["run", "tune", "plan"])
      await expect(client.call(method, params)).rejects.toThrow("gfx1030 is a compile-only target");
    expect((await client.call("analyze", params)).diagnostics[0].message).toContain("zz");
  });

  test("has NVIDIA's native functions, which libclc lacks", async () => {
    const source = "kernel void k(global float4 *x) {\n*x = native_exp(*x); }";
    expect(placesOf((await asm("sm_90", { document: documentOf("k.cl", source) })).results[0], /ex2\.approx/)).toEqual([
      "k.cl:2",
    ]);
  });

  test("is stopped when it is stale or late, and reads no file for an untrusted document", async () => {
    const [stuck, late] = [gate(sandbox), gate(sandbox)];
    const first = asm("llvm", { document: documentOf("k.cl", stuck.source) }).catch(({ kind }) => kind);
    const pipe = await stuck.reached();
    expect([(await asm("llvm")).ok, await first]).toEqual([true, "stale"]);
    await eventually(() => expect(pipe.write(" ")).rejects.toThrow("EPIPE"));
    await pipe.close();
    const timed = await asm("llvm", { document: documentOf("k.cl", late.source), timeoutSeconds: 0.3 });
    expect(timed.diagnostics[0].message).toContain("timed out");
    sandbox.write({ "private/secret.h": "#error swordfish\n" });
    const prying = documentOf("k.cl", `#include "${sandbox.path("private/secret.h")}"\n`);
    for (const name of ["llvm", "dg2"]) {
      expect(JSON.stringify(await asm(name, { document: prying, trusted: true }))).toContain("swordfish");
      expect((await asm(name, { document: prying, trusted: false })).diagnostics[0].message).toContain("not found");
    }
  });
});

test("a diff shows what an edit has changed, and nothing for lines that have only moved", async () => {
  const edited = (from, to) => ({ ...document, files: { ...files, "k.cl": files["k.cl"].replace(from, to) } });
  const diffOf = async (own) =>
    (await asm("gfx1030", { document: own, kernel: "second", against: { device: "target:gfx1030", document } }))
      .results[0];
  expect((await diffOf(edited("kernel void first", `${kernel("zero")}\nkernel void first`))).diff).toMatchObject({
    added: 0,
    removed: 0,
  });
  expect((await diffOf(edited("0x5a5a", "0x1234"))).lines.filter(({ change }) => change)).toMatchObject([
    { change: "removed", text: expect.stringContaining("0x5a5a") },
    { change: "added", text: expect.stringContaining("0x1234"), line: 12 },
  ]);
});

test.each([
  ["pocl", "assembly", /0000a040/],
  ["pocl", "llvm", /5\.0+e/],
  ["gfx1030", "amdgcn", /0x40a00000/],
  ["sm_90", "ptx", /160, 64/],
  ["spirv", "spirv", /%float_5/],
  ["dg2", "gen", undefined],
])("on %s, a diff of %s shows a changed table, or says that it cannot", async (name, language, five) => {
  const withTable = (third) =>
    documentOf(
      "k.cl",
      `constant float T[] = {1, 2, ${third}, 9}, U[] = {${third}, 7, 8};
kernel void k(global float *x, global int *i) { *x = T[*i]; }
kernel void other(global float *x, global int *i) { *x = U[*i]; }`,
    );
  const against = { device: idOf(name), document: withTable(3) };
  const [{ lines, notes }] = (await asm(name, { document: withTable(5), kernel: "k", language, against })).results;
  expect(lines.filter(({ change }) => change)).toMatchObject(
    five ? [{ change: "removed" }, { change: "added", text: expect.stringMatching(five) }] : [],
  );
  expect(notes.some((note) => note.includes("leaves out constants"))).toBe(!five);
  expect(lines.filter(({ text }) => text.includes("@plt"))).toEqual([]);
});

test("a missing tool comes with the way to get it", () => {
  expect(codeTools.find(({ name }) => name === "ptxas").fix).toContain("CUDA toolkit");
});
