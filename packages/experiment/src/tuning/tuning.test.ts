import { expect, it } from "vitest";
import { scopeOf } from "../expression/index.ts";
import {
  configurationsOf,
  describeGain,
  headerOf,
  leadersOf,
  localSizesToTry,
  sameLaunchIn,
  spelledLocal,
  trialsAsCsv,
} from "./index.ts";

const scope = scopeOf({ N: 64 });
const kernel = { workGroupSize: 256, preferredMultiple: 32 };
const device = { maxWorkGroupSize: 256, maxWorkItemSizes: [1024, 1024, 64] };
const sizesFor = (spec, launch, of = kernel) =>
  localSizesToTry(spec, launch, of, device, scope).map((size) => size?.join("x") ?? null);

it("crosses defines and local sizes, and leaves out what the constraints forbid", () => {
  const spec = { defines: { T: [4, 8, 24] }, constraints: ["N % T == 0", "local0 <= 8"] };
  const { configurations, spaceSize } = configurationsOf({ spec, locals: [["T"], ["2 * T"]], scope });
  expect(configurations.map(({ defines, local }) => `${defines.T}:${local}`)).toEqual(["4:4", "4:8", "8:8"]);
  expect(spaceSize).toBe(3);
  expect(configurationsOf({ spec, locals: [null], ownLocal: ["2 * T"], scope }).configurations).toEqual([
    { defines: { T: "4" }, local: null },
  ]);
  expect(() => configurationsOf({ spec: { constraints: ["0"] }, locals: [null], scope })).toThrow("rule out every");
});

it("takes the same sample of a large space each time", () => {
  const values = [...Array(40).keys()];
  const space = { spec: { defines: { A: values, B: values }, budget: 30 }, locals: [null], scope };
  const { configurations, spaceSize } = configurationsOf(space);
  expect([new Set(configurations.map((each) => JSON.stringify(each))).size, spaceSize]).toEqual([30, 1600]);
  expect(new Set(configurations.map(({ defines }) => defines.A)).size).toBeGreaterThan(10);
  expect(configurationsOf(space).configurations).toEqual(configurations);
});

it("proposes the local sizes that divide the launch and that the device allows", () => {
  expect(sizesFor({}, { global: ["N * 16"] })).toEqual([null, "32", "64", "128", "256"]);
  expect(sizesFor({}, { global: [1000] })).toEqual([null, "40", "50", "100", "125", "200", "250"]);
  expect(sizesFor({}, { global: ["roundUp(1001, local0)"] })).toEqual([null, "32", "64", "128", "256"]);
  expect(sizesFor({}, { global: [64] }, { ...kernel, requiredWorkGroupSize: [8, 1, 1] })).toEqual([null]);
});

it("proposes sizes past the limit that the driver reports for the kernel", () => {
  const sizes = localSizesToTry({}, { global: [64, 64] }, kernel, { ...device, maxWorkGroupSize: 1024 }, scope);
  expect(sizes).toContainEqual([32, 32]);
});

it("sweeps compact local sizes with defines, unless the launch has its own", () => {
  const spec = { defines: { T: [1, 2] } };
  expect(sizesFor(spec, { global: [64, 64] })).toEqual([null, "8x4", "8x8", "16x4", "16x8", "16x16", "32x8"]);
  expect(sizesFor(spec, { global: [64, 64], local: ["T", "T"] })).toEqual([null]);
});

it("never lets a wrong trial win, and names those within noise of the best", () => {
  const trials = [
    { ok: false, medianMs: 1 },
    { ok: true, medianMs: 10, spreadMs: 1 },
    { ok: true, medianMs: 10.5, spreadMs: 1 },
    { ok: true, medianMs: 13, spreadMs: 1 },
  ].map((trial, index) => ({ index, defines: {}, local: null, ...trial }));
  expect(leadersOf(trials)).toMatchObject({ best: { index: 1 }, ties: [2] });
});

it("keeps every cell of the CSV text, whatever a define or a message holds", () => {
  const trial = { defines: { A: "=cmd()", B: "-1", C: "-1+2" }, local: [8, 4], outcome: "wrong", message: '@a,"b"\nc' };
  expect(trialsAsCsv([trial])).toBe(
    `A,B,C,local,outcome,medianMs,spreadMs,count,message\n"'=cmd()",-1,"'-1+2",8x4,wrong,,,,"'@a,""b""\nc"\n`,
  );
});

it("writes no header in which a value would run on", () => {
  const header = (value) => headerOf({ defines: { "F(x)": value }, local: null }, "a\nb");
  expect(header("x /* y */")).toBe("// The winner of a sweep on a b.\n#ifndef F\n#define F(x) x /* y */\n#endif\n");
  for (const value of ["1 \\", "1 /* y"]) expect(() => header(value)).toThrow("run on");
});

it("reads a chain of comparisons as a range, and tries what does the same only once", () => {
  const spec = { defines: { A: [1, 2, "2"], B: [1, "2 * A"] }, constraints: ["2 <= A * B <= 4 and not A == B"] };
  const { configurations } = configurationsOf({ spec, locals: [null, [8]], ownLocal: [8], scope });
  expect(configurations).toEqual([
    { defines: { A: "1", B: "2 * A" }, local: null },
    { defines: { A: "2", B: "1" }, local: null },
  ]);
});

it.each([
  [{ index: 0, medianMs: 2 }, [], 2, "which is the starting configuration"],
  [{ index: 1, medianMs: 1.9 }, [0], 2, "1.05 times the speed of the starting configuration, and within noise of it"],
  [{ index: 1, medianMs: 4 }, [], 2, "0.50 times the speed of the starting configuration, which is the one to keep"],
])("claims no gain that is none: %j", (best, ties, startMs, text) => {
  expect(describeGain({ best, ties, startMs, trials: [{ index: 0, isStart: true }] })).toBe(`, ${text}`);
});

it("finds the swept launch after edits, and takes no other for it", () => {
  const [a, small, large] = [{ kernel: "a" }, { kernel: "b", global: [8] }, { kernel: "b", global: [64] }];
  const before = [a, small, large];
  expect(sameLaunchIn([large, a, small], before, 2)).toBe(0);
  expect(sameLaunchIn([small, { ...a, global: [4] }], before, 0)).toBe(1);
  expect(sameLaunchIn([a, small], before, 2)).toBe(-1);
  expect(sameLaunchIn([a, a], [a, a], 1)).toBe(1);
});

it("keeps a winning local size as the sweep spells it", () => {
  const document = { defines: { W: 1 }, tune: { local: [["4 / (W - 2)"], [8], ["32 / W"]] } };
  expect([[16], [8], [64]].map((local) => spelledLocal(document, local, { W: "2" }))).toEqual([["32 / W"], [8], [64]]);
});
