import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { lineFinder } from "../diagnostics/index.ts";
import { limitsOf } from "../targets/index.ts";
import {
  diffCode,
  linesFor,
  occupancyOf,
  readPtx,
  readSass,
  spillsOf,
  withAssemblerReport,
  withOneKernel,
} from "./index.ts";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const finderFor = (main) =>
  lineFinder({ main, files: { [main]: fixture(main), "h.h": fixture("h.h") }, folders: { inc0: "." } }, true);

describe("what NVIDIA's driver 580 and CUDA 13 made for sm_90", () => {
  test.each([
    ["k.ptx", readPtx, "k.driver.log", /mul\.f32/, /xor\.b32/, /sqrt/],
    ["k.sass", readSass, "k.ptxas.log", /FMUL/, /0x5a5a/, /SQRT/],
  ])("%s leads to its lines", (name, read, log, multiply, xor, root) => {
    const listing = withAssemblerReport(read(fixture(name)), fixture(log));
    const [first, second] = ["first", "second"].map((wanted) =>
      listing.kernels.find((kernel) => kernel.name === wanted),
    );
    const placesIn = (kernel, pattern) =>
      linesFor(listing, [kernel], finderFor("k.cl")).flatMap(({ text, file, line }) =>
        pattern.test(text) ? `${file}:${line}` : [],
      );
    expect([listing.model, first.registers, second.registers]).toEqual(["sm_90", 10, 11]);
    expect([placesIn(first, multiply), placesIn(second, xor), placesIn(second, root)]).toEqual([
      ["h.h:2"],
      ["k.cl:12"],
      ["h.h:5"],
    ]);
    expect(placesIn(first, /sqrt|"|\/\*|\.loc\b/i)).toEqual([]);
  });

  test("a spill is at its line in the SASS, and at none in the PTX", () => {
    const spillsIn = (listing, log) => spillsOf(withAssemblerReport(listing, log), finderFor("spill.cl"));
    const [sass, log] = [readSass(fixture("spill.sass")), fixture("spill.ptxas.log")];
    const message = "spill runs out of registers, and spills 36 bytes to private memory";
    expect(spillsIn(sass, log)).toEqual([
      { severity: "warning", file: "spill.cl", line: 5, message: `${message}: 9 of its stores are at this line` },
    ]);
    expect(spillsIn(readPtx(fixture("spill.ptx")), fixture("spill.driver.log"))).toEqual([
      { severity: "warning", message },
    ]);
    expect(spillsIn(sass, log.replace("40 bytes stack", "400 bytes stack"))[0].message).toContain("unless");
    expect(spillsIn(sass, log.replace("36 bytes spill stores", "0 bytes spill stores"))).toEqual([]);
  });
});

test.each([
  ["sm_90", { registers: 32 }, 256, 64, undefined],
  ["sm_90", { registers: 33 }, 256, 48, "registers"],
  ["sm_90", { registers: 138 }, 512, 0, "registers"],
  ["sm_80", { registers: 16, localMemoryBytes: 48 * 1024 }, 256, 24, "local memory"],
  ["sm_86", { registers: 16 }, 32, 16, "work-group size"],
  ["gfx906", { registers: 65, waveSize: 64 }, 256, 12, "registers"],
  ["gfx906", { registers: 8, scalarRegisters: 96, waveSize: 64 }, 64, 32, "scalar registers"],
  ["dg2", { registers: 256, waveSize: 16 }, 256, 64, "registers"],
])("on %s, %o in groups of %i fits %i waves", (target, kernel, groupSize, waves, limit) => {
  const whole = { name: "k", waveSize: 32, localMemoryBytes: 0, ...kernel };
  expect(occupancyOf(whole, limitsOf(target), groupSize)).toMatchObject({ waves, limit, isGuess: false });
});

test.each([
  ["  s_cbranch_scc1 .LBB2_2", "  s_cbranch_scc1 .LBB13_4", false],
  ["  @%p1 bra $L__BB2_2;", "  @%p7 bra $L__BB0_11;", false],
  ["  BRA `(.L_x_3)", "  BRA `(.L_x_12)", false],
  ["  goto (8|M0) _0_004 L784", "  goto (8|M0) _0_017 L96", false],
  ["  vmovss xmm3,DWORD PTR [rip+0xfd9]", "  vmovss xmm3,DWORD PTR [rip+0x1a]", false],
  ["  vmovss xmm3, dword ptr [rip + 4056]", "  vmovss xmm3, dword ptr [rip + 12]", false],
  ["  %18 = xor i32 %17, 5", "  %20 = xor i32 %19, 5", false],
  ["  %18 = xor i32 %17, 5", "  %18 = xor i32 %17, 6", true],
  ["  %68 = OpIAdd %uint %66 %uint_3", "  %68 = OpIAdd %uint %66 %uint_4", true],
  ["  %68 = OpLoad %v2float %66", "  %68 = OpLoad %v4float %66", true],
  ["  v_mul_f32 v2, s4, v2", "  v_mul_f32 v3, s4, v2", true],
  ["  add x0, x0, #4", "  add x0, x0, #8", true],
  ["  LDG.E.LTC64B R0, [R2]", "  LDG.E.LTC128B R0, [R2]", true],
])("from %s to %s is a change: %s", (before, after, isChange) => {
  const changes = diffCode([{ text: before }], [{ text: after }]).map(({ change }) => change);
  expect(changes).toEqual(isChange ? ["removed", "added"] : [undefined]);
});

test("other kernels are left out only where that is safe, and no line moves", () => {
  const source = `kernel void called(global int *o) { *o = 1; }
__attribute__((vec_type_hint(int))) __kernel void other(global int *o) {
  #define KEPT 2
  #pragma unroll
  for (;;) {}
}
kernel void wanted(global int *o) { called(o); }`;
  const lines = withOneKernel(source, "wanted", []).split("\n");
  expect(lines.map((line) => line.trim().slice(0, 18))).toEqual([
    "kernel void called",
    "",
    "#define KEPT 2",
    "",
    "",
    "",
    "kernel void wanted",
  ]);
  expect(withOneKernel(source, "wanted", ["#define CALL other"])).toBe(source);
  const unpaired = `${source}\n#if A\nvoid f() {\n#else\nvoid f(int a) {\n#endif\n}`;
  expect(withOneKernel(unpaired, "wanted", [])).toBe(unpaired);
});
