import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { documentWith, listOf, range, sharedAgent } from "../../testing/running.ts";

const agent = sharedAgent();
const tune = (document, params = {}) => agent.call("tune", document, params);
const fixture = (name) => JSON.parse(readFileSync(new URL(`fixtures/${name}.clplay.json`, import.meta.url), "utf8"));
const outcomesOf = ({ trials }) => trials.map(({ outcome }) => outcome);
const said = ({ diagnostics }) => diagnostics.map(({ severity, message }) => `${severity}: ${message}`).join("\n");

const sweeping = (source, defines, { tune: more, ...rest } = {}) =>
  documentWith(source, {
    launches: [{ kernel: "k", global: [8], local: [4] }],
    tune: { defines, ...more },
    ...rest,
  });
const filling = (value, before = "") => `${before}\nkernel void k(global int *o) { o[get_global_id(0)] = ${value}; }`;

describe("the starting configuration", () => {
  it("is the program as Run builds it, with its default, and is 1.00 times itself", async () => {
    const document = sweeping(filling("U == 8 ? 1 : 2", "#ifndef U\n#define U 1\n#endif"), { U: [8, 1] });
    const result = await tune(document);
    expect(result.trials).toMatchObject([{ outcome: "wrong" }, { outcome: "timed", isStart: true }]);
    expect([result.startMs, said(result)]).toEqual([result.best.medianMs, expect.stringContaining("as it stands")]);
  });

  it("meets the constraints and keeps the defaults where the source needs a macro, and says so", async () => {
    const source = filling("A + U == 16 || A > get_local_size(0) ? 1 : 2", "#ifndef U\n#define U 1\n#endif");
    const more = { constraints: ["A <= local0"], local: [[4], [8]] };
    const result = await tune(sweeping(source, { A: [16, 8], U: [8, 1] }, { tune: more }));
    expect(result.trials).toMatchObject([
      { outcome: "wrong" },
      { defines: { A: "8", U: "1" }, local: [8], isStart: true },
    ]);
    expect(said(result)).toMatch(/^warning: .*o was only held against A=8 U=1 local 8/);
  });

  it("has the macro where a size needs it, or where the program does nothing without it", async () => {
    const launches = [{ kernel: "k", global: [8], local: ["G"] }];
    const sized = await tune(sweeping(filling(1), { G: [2, 4] }, { launches }));
    const branches = "kernel void k(global int *o) {\n#if V == 1 || V == 2\no[get_global_id(0)] = 1;\n#endif\n}";
    for (const result of [sized, await tune(sweeping(branches, { V: [1, 2] }))])
      expect([outcomesOf(result), said(result)]).toEqual([["timed", "timed"], expect.stringContaining("may be wrong")]);
  });

  it.each([{ device: { platform: "Oclgrind" } }, { reference: [{ kernel: "k", local: [4] }] }])(
    "is still all that there is to go by with the expect %j",
    async (expected) => {
      const result = await tune(
        sweeping(filling("U"), { U: [1, 2] }, { buffers: { o: { expect: expected } }, odd: 1 }),
      );
      expect(outcomesOf(result)).toEqual(["timed", "wrong"]);
      expect(said(result)).toMatch(/^warning: .*odd.*\nwarning: o was only held against U=1/);
    },
  );

  it.each([
    ["o[0] = 0 * U", "changes no buffer"],
    ["o[0] = NAN * U", "only NaNs"],
  ])("is refused where %s leaves nothing to match", async (body, reason) => {
    const buffers = { o: { count: 8, init: { kind: "zero" } } };
    const document = sweeping(`kernel void k(global float *o) { ${body}; }`, { U: [1, 2] }, { buffers });
    await expect(tune(document)).rejects.toThrow(reason);
  });
});

describe("a macro", () => {
  it("is refused where the source overrides it, with the place and the fix", async () => {
    await expect(tune(fixture("shadowed-macro"))).rejects.toThrow(/UNROLL cannot be swept.* k.cl:1.*#ifndef UNROLL/);
    const clamped = sweeping(filling("U > 0", '#include "h.h"'), { U: [2, 16] }, { defines: { SPACED: "1 + 1" } });
    clamped.files["h.h"] = "#if U > 8\n#undef U\n#define U 8\n#endif";
    await expect(tune(clamped)).rejects.toThrow("overrides U=16 at h.h:2");
  });

  it.each([
    ["in a comment", "// U", "uses it"],
    ["in a branch that is left out", "#if 0\nU\n#endif", "uses it"],
    ["in a macro that is unused itself", "#define TWICE (2 * U)", "uses it"],
    ["in its own default", "#ifndef U\n#define U 1\n#endif", "uses it"],
    ["in #ifdef", "#ifdef U\n#endif", "Write #if U"],
  ])("is refused where it stands only %s", async (_, before, fix) => {
    await expect(tune(sweeping(filling(1, before), { U: [1, 2] }))).rejects.toThrow(new RegExp(`^U cannot be.*${fix}`));
  });

  it.each([
    ["beside a #define that is not reached", filling("U_1 > 0", "#ifdef ELSEWHERE\n#define U_1 0\n#endif"), {}],
    ["by a pasted name", filling("AT(1) > 0", "#define AT(n) U_##n"), {}],
    ["through another define", filling("TWICE > 0"), { TWICE: "2*U_1" }],
  ])("is swept where it is used %s", async (_, source, defines) => {
    expect(outcomesOf(await tune(sweeping(source, { U_1: [1, 2] }, { defines })))).toEqual(["timed", "timed"]);
  });

  it("is swept where only another one's value brings it in, and that build's warning shows", async () => {
    const source = filling("V > 0", "#if M == 2\n#warning late\n#define V U\n#else\n#define V 1\n#endif");
    const result = await tune(sweeping(source, { M: [1, 2], U: [1] }));
    expect(outcomesOf(result)).toEqual(["timed", "timed"]);
    expect(result.diagnostics).toContainEqual(
      expect.objectContaining({ severity: "warning", file: "k.cl", line: 2, hint: "With M=2 U=1." }),
    );
  });
});

describe("a winner's output has been compared", () => {
  it("beside an outlier", async () => {
    expect(outcomesOf(await tune(fixture("sentinel-sweep")))).toEqual(["timed", "wrong", "wrong"]);
  });

  it("which one of another size cannot be, whatever its untouched input says", async () => {
    const { trials, best } = await tune(fixture("resized-output"));
    const unchecked = { ok: false, message: expect.stringMatching(/^It cannot be checked. partial/) };
    expect([best.index, ...trials.slice(1)]).toMatchObject([0, unchecked, unchecked]);
  });

  const TWO = "kernel void k(global int *x, global int *y, global int *z) { y[0] = 1; z[0] = U; }";
  it.each([
    ["an input", { x: { ...listOf("int", [5]), expect: { values: [5] } } }],
    ["another output", { y: { type: "int", expect: { values: [1] } } }],
  ])("where the expect is on %s, unless it is listed as scratch", async (_, buffers) => {
    const sweep = (more) => tune(sweeping(TWO, { U: [1, 2] }, { buffers, defines: { U: 1 }, tune: more }));
    expect(outcomesOf(await sweep())).toEqual(["timed", "wrong"]);
    expect(outcomesOf(await sweep({ scratch: ["z"] }))).toEqual(["timed", "timed"]);
  });

  it("but partial sums that a later launch adds up may differ in size, or as scratch, and that is said", async () => {
    const source = `kernel void k(global const int *x, global int *parts) {
        for (int at = 0; at < PER; at++) parts[get_global_id(0)] += x[get_global_id(0) * PER + at]; }
      kernel void add(global const int *parts, global int *sum) { for (int at = 0; at < 8 / PER; at++) sum[0] += parts[at]; }`;
    const launches = [
      { kernel: "k", global: ["8 / PER"], local: [1] },
      { kernel: "add", global: [1] },
    ];
    const sweep = (count, sum, scratch) => {
      const buffers = {
        x: listOf("int", range(8)),
        parts: { type: "int", count },
        sum: { type: "int", count: 1, ...sum },
      };
      return tune(sweeping(source, { PER: [2, 4, 3] }, { buffers, launches, defines: { PER: 2 }, tune: { scratch } }));
    };
    const checked = { expect: { values: [28] } };
    const [resized, listed] = [await sweep("8 / PER"), await sweep(8, checked, ["parts"])];
    for (const result of [resized, listed]) expect(outcomesOf(result)).toEqual(["timed", "timed", "wrong"]);
    expect(said(resized).includes("warning: The winner's parts was not checked")).toBe(
      !resized.best.defines.PER.includes("2"),
    );
    expect(said(listed)).toContain("note: The winner's parts was not checked");
    const { trials } = await sweep(8, checked);
    expect(trials[1]).toMatchObject({
      outcome: "wrong",
      message: expect.stringMatching(/^parts differs/),
      obstacle: { buffer: "parts" },
    });
  });

  it("with a reference, which is said to cover only a part, or to have a size that follows a swept macro", async () => {
    const source = `kernel void k(global int *o) { for (int at = 0; at < W; at++) o[get_global_id(0) * W + at] = 1; }
      kernel void ref(global int *o) { o[get_global_id(0)] = 1; }`;
    const buffers = { o: { count: 16, expect: { reference: [{ kernel: "ref" }] } } };
    const launches = [{ kernel: "k", global: ["8 / W"], local: [1] }];
    const document = sweeping(source, { W: [1, 2] }, { buffers, launches, defines: { W: 1 } });
    expect(said(await tune(document, { watch: false }))).toMatch(
      /ref has the global size 8 \/ W.*\n.*changed 8 of its 16/,
    );
  });

  it("as closely as doubles can be, unless a tolerance is given", async () => {
    const source = "kernel void k(global double *y) { y[get_global_id(0)] = (REAL)1 / 3; }";
    const document = sweeping(source, { REAL: ["double", "float"] }, { defines: { REAL: "double" } });
    const { trials } = await tune(document, { watch: false });
    expect(trials[1]).toMatchObject({ outcome: "wrong", obstacle: { cure: "tolerance" } });
    agent.sandbox.write({ "real.clplay.json": document });
    const { json } = await agent.sandbox.clplay(["tune", "real.clplay.json", "--rel", "1e-6", "--no-watch", "--json"]);
    expect(outcomesOf(json)).toEqual(["timed", "timed"]);
    expect(outcomesOf(await tune(document, { watch: false, tolerance: { rel: 1e-6 } }))).toEqual(["timed", "timed"]);
  });
});

it("times every step, and prints the winner first and one sample as one run", async () => {
  agent.sandbox.write({ "steps.clplay.json": fixture("slow-late-steps") });
  const { stdout } = await agent.sandbox.clplay(["tune", "steps.clplay.json"]);
  expect(stdout).toMatch(/^CONFIGURATION +TIME\nMODE=0 \(start\) .* median of \d+/);
  expect(stdout).toMatch(/BEST MODE=0: .*, which is the starting configuration/);
  expect(stdout).not.toContain("median of 1,");
});

it("ends the search of a large space at the time-out, and goes on working", async () => {
  const names = [..."ABCDEF"];
  const slow = `${range(1000, () => "A * B").join(" + ")} > 0`;
  const document = sweeping(
    filling(names.join(" + ")),
    Object.fromEntries(names.map((name) => [name, range(8, (at) => at + 1)])),
    {
      defines: Object.fromEntries(names.map((name) => [name, 1])),
      tune: { constraints: range(200, () => slow) },
    },
  );
  await agent.passing(document);
  // The search would take an hour.
  await expect(tune(document, { timeoutSeconds: 5 })).rejects.toThrow("looking for configurations");
  await agent.passing(document);
});
