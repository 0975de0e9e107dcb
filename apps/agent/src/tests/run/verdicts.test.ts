import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { documentWith, errorsOf, sharedAgent } from "../../testing/running.ts";

const agent = sharedAgent();
const { sandbox } = agent;
const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
const stored = (name) => JSON.parse(readFileSync(fixture(`${name}.clplay.json`), "utf8"));
const outcomes = ({ checks }) => Object.fromEntries(checks.map(({ name, outcome }) => [name, outcome]));
const warningsOf = ({ diagnostics }) =>
  diagnostics.flatMap(({ severity, message }) => (severity === "warning" ? [message] : []));

/** Kernels k and ref over four floats, `y`. */
const pair = (k, ref, y = { expect: { reference: [{ kernel: "ref" }] } }, rest = {}) =>
  documentWith(
    Object.entries({ k, ref })
      .map(([name, body]) => `kernel void ${name}(global float *y) { size_t i = get_global_id(0); ${body} }`)
      .join("\n"),
    { buffers: { y: { type: "float", count: 4, ...y } }, launches: [{ kernel: "k", global: [4] }], ...rest },
  );

describe("the three outcomes", () => {
  it("has words and a status for each on the command line", async () => {
    const run = async (name) => {
      const { status, stdout, stderr } = await sandbox.clplay(["run", fixture(name)]);
      return [status, stdout + stderr];
    };
    const saying = (pattern) => expect.stringMatching(pattern);
    expect(await run("buffer-named-constructor.clplay.json")).toEqual([0, saying(/\nPASSED /)]);
    expect(await run("group-sum.cl")).toEqual([0, saying(/\nNothing checked the values\.\nRAN /)]);
    expect(await run("reference-overruns.clplay.json")).toEqual([
      1,
      saying(/:2:95: error: y\[4\] written .*\(in ref\).*\nFAILED /s),
    ]);
    expect(await run("misspelt-expect.clplay.json")).toEqual([2, saying(/Did you mean `expect`\?/)]);
  });

  it.each([
    ["nothing-written", stored("nothing-written"), "neither side changed it", "y is unchanged after the run."],
    ["all-nan", stored("all-nan"), "only NaNs", "Every value that changed in y is NaN."],
    ["own-reference", stored("own-reference"), "the same run"],
    [
      "itself in another spelling",
      pair("y[i] = 1;", "", { expect: { reference: [{ kernel: "k", global: [4, 1], offset: [0, 0] }] } }),
      "the same run",
    ],
    ["NaNs in a part", pair("if (i < 2) y[i] = NAN;", "if (i < 2) y[i] = -NAN;"), "only NaNs"],
    ["listed NaNs", pair("y[i] = NAN;", "", { expect: { values: ["nan", "nan", "nan", "nan"] } }), "only NaNs"],
    [
      "its own device",
      pair("y[i] = 1;", "", { expect: { device: { platform: "Portable Computing Language" } } }),
      "the same run",
    ],
  ])("%s is no pass, and says why", async (_, document, reason, ...warnings) => {
    const result = await agent.passing(document);
    expect(result.verdict).toBe("unchecked");
    expect(result.checks.at(-1)).toMatchObject({
      name: "expect",
      outcome: "skipped",
      reason: expect.stringContaining(reason),
    });
    expect(warningsOf(result)).toEqual(expect.arrayContaining(warnings));
  });

  it("takes zeros that the user has listed for evidence, with a warning", async () => {
    const result = await agent.run(pair("y[i] = 0;", "", { expect: { values: [0, 0, 0, 0] } }));
    expect([result.verdict, warningsOf(result)]).toEqual(["passed", ["y is unchanged after the run."]]);
  });

  it("does not take an output that should have changed for an input", async () => {
    const { diagnostics } = await agent.run(pair("y[i] = 0;", "", { expect: { values: [1, 1, 1, 1] } }));
    expect(diagnostics.find(({ severity }) => severity === "warning").hint).toMatch(/was there already\.$/);
  });

  it.each([0, 3])("finds the one value that changed at the end of a large buffer, with %i repeats", async (repeats) => {
    const large = (body) => pair(body, "", { count: 3_000_000, init: { kind: "random" } });
    const changed = async (body) => (await agent.run(large(body), { repeats })).buffers.y.changed;
    expect([await changed("y[2999999] = 2;"), await changed("y[i] += 0;")]).toEqual(["values", "nothing"]);
  });

  it("passes an output that is written in part, and a kernel against itself in another mode", async () => {
    const part = await agent.run(pair("if (i == 3) y[i] = 1;", "y[3] = 1;"));
    const said = "y matches the kernel ref, but neither side changed 3 of its 4 values.";
    expect([part.verdict, part.checks.at(-1).reason, warningsOf(part)]).toEqual(["passed", said, [said]]);
    const source = "kernel void k(global int *y, int fast) { *y = fast ? 3 << 1 : 3 + 3; }";
    const launch = (value) => ({ kernel: "k", global: [1], args: [{ buffer: "y" }, { value }] });
    const buffers = { y: { count: 1, expect: { reference: [launch(0)] } } };
    expect((await agent.run(documentWith(source, { buffers, launches: [launch(1)] }))).verdict).toBe("passed");
  });

  it("gives a reference the launch's size as it was worked out, and says so where that is too small", async () => {
    const run = (body, global) =>
      agent.run(pair(body, "y[i] = 1;", undefined, { launches: [{ kernel: "k", global, local: [2] }] }), {
        watch: false,
      });
    expect((await run("y[i] = 1;", ["2 * local0"])).verdict).toBe("passed");
    const { diagnostics } = await run("y[i] = y[i + 2] = 1;", ["4 / 2"]);
    expect(diagnostics[0].hint).toMatch(/ref has the launch's global size, so it ran 2 work-items for 4.*"global"/);
  });

  it("fails where the device to check against has another size", async () => {
    const y = { count: "N", expect: { device: { platform: "Oclgrind" } } };
    const result = await agent.run(pair("y[i] = 1;", "", y, { platformOptions: { pocl: "-DN=4", oclgrind: "-DN=8" } }));
    expect([result.verdict, errorsOf(result)]).toEqual(["failed", expect.stringContaining("sizes differ")]);
  });

  it("gives a mismatch's coordinates", async () => {
    const y = { count: 12, shape: [3, 2, 2], expect: { reference: [{ kernel: "ref" }] } };
    expect(errorsOf(await agent.run(pair("y[8] = 1;", "y[8] = 2;", y)))).toContain(
      "y[8] (x 2, y 0, z 1): 1, expected 2.",
    );
  });

  it("names the kernels that did not run", async () => {
    expect((await agent.run(pair("y[i] = 1;", "", {}))).notRun).toEqual(["ref"]);
    expect((await agent.run(pair("y[i] = 1;", "y[i] = 1;"))).notRun).toEqual([]);
  });

  it.each(["constructor", "__proto__", "valueOf"])("takes %s for any name", async (name) => {
    const source = (kernel) => `kernel void ${kernel}(global int *${name}) { ${name}[get_global_id(0)] = 7; }\n`;
    const proposed = await agent.passing(documentWith(source("k")), { adapt: true, values: 1 });
    expect(Object.entries(proposed.buffers)).toMatchObject([[name, { values: [7] }]]);
    const buffers = { [name]: { count: 2, expect: { reference: [{ kernel: "ref" }] } } };
    const checked = documentWith(source("k") + source("ref"), { buffers, launches: [{ kernel: "k" }] });
    expect((await agent.passing(checked, { adapt: true })).verdict).toBe("passed");
    const defined = pair(
      `y[i] = ${name};`,
      "",
      { count: name, expect: { values: [4, 4, 4, 4] } },
      { defines: { [name]: 4 } },
    );
    expect((await agent.passing(defined)).verdict).toBe("passed");
  });
});

describe("a reference kernel's fault", () => {
  it("is not blamed on the main kernel, and hides none of its own", async () => {
    const result = await agent.run(pair("y[i] = 1; y[-1] = 1;", "y[i] = 1; y[4] = 1;"), { watch: false });
    expect(errorsOf(result).split("\n")).toEqual([
      expect.stringContaining("A kernel wrote before the start of y"),
      expect.stringContaining("The reference kernel ref wrote past the end of y"),
    ]);
  });

  it("leaves the main kernel to run, also after a crash", async () => {
    const result = await agent.run(pair("y[i + 1] = 1;", "y[i << 38] = 1;"), { watch: false });
    expect(errorsOf(result)).toMatch(/A kernel wrote past the end of y.*\nThe reference kernel failed: .*crashed/);
    expect(outcomes(result)).toMatchObject({ guards: "failed", expect: "failed" });
  });

  it("is found by Check beside the main kernel's, however often it comes", async () => {
    // Oclgrind takes many seconds to make more reports than its limit.
    const laps = process.env.THOROUGH ? 100 : 4;
    const document = { ...stored("reference-hides-fault"), defines: { R: laps } };
    for (const { id: device } of [agent.pocl, agent.oclgrind]) {
      const { diagnostics } = await agent.run(document, { check: true, device });
      const lines = diagnostics
        .filter(({ message }) => /^invalid read|\] read by/.test(message))
        .map(({ line }) => line);
      expect(lines.sort()).toEqual([1, 2]);
    }
  });
});

describe("a warning tells of", () => {
  const one = (rest) => pair("y[i] = 1;", "", {}, rest);

  it.each([
    [{ device: { name: "Z80" } }, "The document's device, Z80, is not on this machine."],
    [{ options: "-cl-std=CL2.0" }, "does not list -cl-std=CL2.0"],
    [{ author: "me" }, "author is not a field of a document"],
  ])("%j", async (rest, text) => {
    expect(warningsOf(await agent.passing(one(rest)))).toEqual([expect.stringContaining(text)]);
  });

  it("a binary of another source, other options or another driver", async () => {
    const source = "kernel void k(global int *y) { y[get_global_id(0)] = 1; }";
    sandbox.write({ "b.cl": source });
    const { binary } = (await sandbox.clplay(["build", "b.cl", "-o", "out/", "--json"])).json.results[0];
    const warnings = async (...flags) =>
      warningsOf((await sandbox.clplay(["run", "b.cl", "--binary", "out", "--json", ...flags])).json.results[0]);
    expect(await warnings()).toEqual([]);
    const record = JSON.parse(readFileSync(sandbox.path(`${binary}.json`), "utf8"));
    sandbox.write({ "b.cl": source.replace("1", "2"), [`${binary}.json`]: { ...record, driverVersion: "0.1" } });
    expect((await warnings("-DN=1")).join("\n")).toMatch(
      /with driver 0\.1.*\n.*another version of b\.cl.*\n.*not with ".*-DN=1/,
    );
  });
});

describe("several devices", () => {
  const onAll = async (name, env = {}) =>
    (await sandbox.clplay(["run", name, "-d", "all", "--json"], { env })).json.results;

  it("run one plan that fits them all", async () => {
    const icd = (name) => readFileSync(`/etc/OpenCL/vendors/${name}.icd`);
    sandbox.write({ "vendors/pocl.icd": icd("pocl"), "vendors/rusticl.icd": icd("rusticl") });
    const results = await onAll(fixture("group-sum.cl"), {
      OCL_ICD_VENDORS: sandbox.path("vendors"),
      RUSTICL_ENABLE: "llvmpipe",
    });
    expect(results.map(({ verdict }) => verdict)).toEqual(["unchecked", "passed", "passed"]);
    expect(new Set(results.map(({ setup }) => JSON.stringify(setup))).size).toBe(1);
  });

  it("are held against the document's own", async () => {
    sandbox.write({ "own.clplay.json": pair("y[i] = 1;", "", {}, { device: { platform: "Oclgrind" } }) });
    const [first, second] = await onAll("own.clplay.json");
    expect([first.device, second.agreement.reference]).toEqual([agent.oclgrind.id, agent.oclgrind.id]);
  });

  it("differ beside a sentinel", async () => {
    const [, second] = await onAll(fixture("sentinel-devices.clplay.json"));
    expect([second.verdict, errorsOf(second)]).toEqual(["failed", expect.stringContaining("1e+30, expected 1.")]);
  });

  it("name every buffer that differs, and do not agree on inputs or NaNs", async () => {
    const onBoth = async (body) => {
      const document = documentWith(`kernel void k(global float *a, global float *b) { ${body} }`, {
        platformOptions: { pocl: "-DV=1", oclgrind: "-DV=2" },
        launches: [{ kernel: "k", global: [1] }],
      });
      return (await agent.client.call("runOnDevices", { devices: [agent.pocl.id, agent.oclgrind.id], document }))
        .results[1];
    };
    expect(errorsOf(await onBoth("*a = *b = V;"))).toMatch(/^a differs.*\nb differs/);
    const idle = await onBoth("*b = *a + NAN;");
    expect([idle.verdict, outcomes(idle).agreement]).toEqual(["unchecked", "skipped"]);
  });
});

describe("Check on Oclgrind", () => {
  const check = (document) => agent.run(document, { check: true, device: agent.oclgrind.id });

  it("passes a clean kernel, and says what it looked for", async () => {
    const result = await check(pair("y[i] = 1;", "", {}));
    expect(result.verdict).toBe("passed");
    expect(Object.keys(outcomes(result))).toEqual(
      expect.arrayContaining(["bounds", "races", "uninitialised", "divergence"]),
    );
  });

  it.each([
    ["float sum; sum += i; y[i] = sum;", 1],
    ["int flag; if (flag) y[i] = 1;", 1],
    [readFileSync(fixture("uninitialised-local.cl"), "utf8"), 3],
  ])("finds the uninitialised read in %s", async (text, line) => {
    const launches = [{ kernel: "k", global: [8], local: [4] }];
    const result = await check(line === 1 ? pair(text, "", {}) : documentWith(text, { launches }));
    expect(result.diagnostics[0]).toMatchObject({
      severity: "error",
      line,
      message: expect.stringContaining("uninitialised"),
    });
    expect(outcomes(result).uninitialised).toBe("failed");
  });

  it.each([
    "float c; y[i] = sincos(1.0f, &c) + c;",
    "struct S { char c; short s; } w; w.c = w.s = 1; ((global struct S *)y)[i] = w;",
  ])("does not fail the right kernel %s, in which it cannot follow uninitialised values", async (body) => {
    const result = await check(pair(body, "", {}));
    expect([errorsOf(result), outcomes(result).races]).toEqual(["", "passed"]);
  });

  it("has the memory of a real device", async () => {
    const source = `kernel void k(constant int *c, global char *big) {
      local int tile[16384];
      tile[16383] = c[32767];
      big[0] = tile[16383] + 1;
    }`;
    const buffers = { c: { count: 32_768 }, big: { count: 1 } };
    const launches = [{ kernel: "k", global: [1] }];
    const result = await check(documentWith(source, { buffers, launches }));
    expect([errorsOf(result), result.verdict]).toEqual(["", "passed"]);
    const large = await check(documentWith(source, { buffers: { ...buffers, big: { count: 2e8 } }, launches }));
    expect([large.verdict, outcomes(large)]).toMatchObject(["unchecked", { bounds: "passed", races: "skipped" }]);
  });

  it("names a built-in that it lacks", async () => {
    const document = documentWith(readFileSync(fixture("sub-groups.cl"), "utf8"));
    const errors = errorsOf(await agent.run(document, { device: agent.oclgrind.id }));
    expect(errors).toMatch(/^Oclgrind has no function sub_group_reduce_add/);
  });
});
