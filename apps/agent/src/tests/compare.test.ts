import { expect, it } from "vitest";
import { documentWith, errorsOf, range, sharedAgent } from "../testing/running.ts";

const agent = sharedAgent();

const KERNELS = `#define I get_global_id(0)
kernel void slow(global const float *x, global const float *y, volatile global float *out, float a, int n) {
  for (int round = 0; round < 2000; round++) if (I < n) out[I] = a * x[I] - y[I];
}
kernel void renamed(int count, global float *result, float scale, global const float *y, global const float *first) {
  local float own[64];
  own[get_local_id(0) % 64] = 0;
  if (I < count) result[I] = scale * first[I] - y[I];
}
kernel void vectors(global const float4 *x, global const float4 *y, global float4 *out, float a, int n) {
  out[I] = a * x[I] - y[I];
}
kernel void wrong(global const float *x, global const float *y, global float *out, float a) { out[I] = a * y[I] - x[I]; }
kernel void idle(global const float *x, global const float *y, global float *out) {}
kernel void strays(global const float *x, global const float *y, global float *out, float a) {
  out[I] = a * x[I] - y[I] + (x[I + 1] == 12345);
}
kernel void spoils(global float *x, global const float *y, global float *out, float a) { out[I] = a * x[I] - y[I]; x[I] = 9; }
kernel void doubles(global const double *x, global float *out) {}
kernel void blind(global const float *x, global const float *y) {}
kernel void asks(global const float *x, global const float *y, global float *out, float a, int n, int m) {}`;

const random = (seed) => ({ type: "float", count: "N", init: { kind: "random", seed } });
const document = documentWith(KERNELS, {
  defines: { N: 256 },
  buffers: { x: random(1), y: random(2), out: { type: "float", count: "N" } },
  launches: [
    {
      kernel: "slow",
      global: ["N"],
      local: [64],
      args: [
        { name: "a", value: 3 },
        { name: "n", expr: "N" },
      ],
    },
  ],
});
const summary = ({ results }) => results.map(({ outcome, message = "" }) => `${outcome} ${message}`.trim());
const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

it("gives a file's kernels the same inputs, and calls none faster that is not known to be right", async () => {
  const named = (kernel, rest = {}) => ({ name: kernel, kernel, ...rest });
  const variants = [
    ...["slow", "renamed", "wrong", "idle", "strays", "spoils"].map((kernel) =>
      named(kernel, { global: ["N"], local: [64] }),
    ),
    named("vectors"),
    ...["doubles", "blind", "asks"].map((kernel) => named(kernel)),
  ];
  const compared = await agent.call("compareVariants", document, { variants });
  expect(summary(compared)).toEqual(
    like(
      /^timed$/,
      /^timed$/,
      /^wrong out differs from slow in 256 values/,
      /^wrong out differs from slow/,
      /^wrong k.cl:16/,
      /^wrong x differs from slow/,
      /^timed$/,
      /^invalid Its x is global const double\*, and x of slow is a buffer of float/,
      /^invalid It cannot be checked. It has nothing for out/,
      /^invalid Nothing tells what its m is/,
    ),
  );
  const [slow, renamed, , , , , vectors] = compared.results;
  expect(compared.results.filter(({ ok }) => !ok)).toMatchObject(range(7, () => ({ medianMs: null, speedup: null })));
  expect([slow.speedup, vectors.launches[0].global]).toEqual([1, [64]]);
  expect([slow.flops, renamed.flops, vectors.flops]).toEqual([2000 * 512, 512, 512]);
  expect(vectors).toMatchObject({ bytesRead: 2048, bytesWritten: 1024, countsAreExact: true, localBytes: 0 });
  expect(renamed.speedup).toBeCloseTo(slow.medianMs / renamed.medianMs);
  expect(renamed.speedup).toBeGreaterThanOrEqual(renamed.speedupRange[0]);
  expect(renamed.diagnostics.map(({ message }) => message).join()).toMatch(/(?=.*first = x).*result = out/);
});

it("tells variants apart that ramps and zeros would not, and finds the launch of one that stores vectors", async () => {
  const kernel = ([name, body]) =>
    `kernel void ${name}(global const float *a, global const float *b, global float *c) { int i = get_global_id(0); ${body}; }`;
  const bodies = {
    plain: "c[i] = fabs(a[i]) + b[i]",
    typo: "c[i] = fabs(a[i]) + a[i]",
    unsigned_only: "c[i] = a[i] + b[i]",
    stores: "vstore4(fabs(vload4(i, a)) + vload4(i, b), i, c)",
    other: "c[i] = a[i]",
    adds: "c[i] += fabs(a[i]) + b[i]",
    coarse: "c[i] = rint(64 * (fabs(a[i]) + b[i])) / 64",
  };
  const source = documentWith(Object.entries(bodies).map(kernel).join("\n"));
  const variants = Object.keys(bodies).map((name) => ({ name, kernel: name }));
  const compared = await agent.call("compareVariants", source, { variants, watch: false });
  const [differs, needsZeros] = [/^wrong c differs/, /^wrong It matches only if c starts as zeros/];
  expect(summary(compared)).toEqual(like(/^timed$/, differs, differs, /^timed$/, differs, needsZeros, differs));
  expect(compared.results.flatMap(({ diagnostics }) => diagnostics)).toEqual([]);
  expect(compared.results[3].launches[0].global).toEqual([256]);
  await expect(agent.call("compareVariants", source, { variants, scratch: ["d"] })).rejects.toThrow("--scratch d: no");
});

const adding = documentWith(`#define PARAMETERS global const int *x, global int *out, float gain, int n
  #define K(name, body) kernel void name(PARAMETERS) { int i = get_global_id(0); body; }
  K(sets, out[i] = x[i]) K(atomic, atomic_add(&out[i], x[i])) K(adds, out[i] += x[i])
  K(total, atomic_add(out, (int)(gain * abs(x[i]))))
  K(no_gain, atomic_add(out, abs(x[i]))) K(no_abs, atomic_add(out, (int)(gain * x[i])))
  K(racy, out[0] += (int)(gain * abs(x[i])))`);

it("calls a variant wrong that loses a factor, takes no negatives or has a race, unless the first has one too", async () => {
  // One work-group on a CPU runs in order, so the race does not show in the sum.
  const compare = (names, watch) => {
    const variants = names.map((kernel, at) => ({ name: `v${at}`, kernel, global: [64], local: [64] }));
    return agent.call("compareVariants", adding, { variants, watch });
  };
  const unwatched = await compare(["total", "no_gain", "no_abs", "racy"], false);
  expect(summary(unwatched)).toEqual(like(/^timed/, /^wrong out differs/, /^wrong out differs/, /^timed/));
  expect(unwatched.results[0].diagnostics).toContainEqual(
    expect.objectContaining({ message: "The variants were only checked with the proposed n = 64." }),
  );
  expect(summary(await compare(["total", "racy"]))).toEqual(like(/^timed/, /^wrong k.cl:6.*data race on out/));
  const { ok, diagnostics } = (await compare(["racy", "racy"])).results[1];
  expect([ok, diagnostics.at(-1).hint]).toEqual([true, expect.stringContaining("v0 has a race too")]);
});

it("lets variants that add to an output agree, and says that atomics need it cleared", async () => {
  const compare = (...names) =>
    agent.call("compareVariants", adding, { variants: names.map((name) => ({ name, kernel: name })), watch: false });
  expect((await compare("adds", "atomic")).results[1]).toMatchObject({ ok: true, diagnostics: [] });
  expect((await compare("sets", "atomic")).results[1]).toMatchObject({
    ok: true,
    diagnostics: [{ severity: "warning", message: expect.stringContaining("only if out starts as zeros") }],
  });
});

it("holds a kernel against its reference on inputs that tell them apart, and that keep sums exact", async () => {
  const bodies = {
    plain: "c[i] = a[i] + b[i]",
    typo: "c[i] = a[i] + a[i]",
    up: "float sum = 0; for (int j = 0; j < 99; j++) sum += a[j] * b[j]; c[i] = sum",
    down: "float sum = 0; for (int j = 98; j >= 0; j--) sum += a[j] * b[j]; c[i] = sum",
    capped: "if (a[i] > 200) c[i] = 200; else c[i] = a[i]",
    copy: "c[i] = a[i]",
  };
  const source = Object.entries(bodies)
    .map(
      ([name, body]) => `kernel void ${name}(global const float *a, global const float *b, global float *c) {
      int i = get_global_id(0); ${body}; }`,
    )
    .join("\n");
  const checked = (kernel, reference) =>
    documentWith(source, {
      buffers: { c: { expect: { reference: [{ kernel: reference }] } } },
      launches: [{ kernel }],
    });
  const verdictOf = async (kernel, reference, watch = false) =>
    (await agent.run(checked(kernel, reference), { watch })).verdict;
  expect([
    await verdictOf("typo", "plain"),
    await verdictOf("down", "up"),
    await verdictOf("copy", "capped", true),
  ]).toEqual(["failed", "passed", "failed"]);
  const { text } = await agent.call("export", checked("typo", "plain"), { watch: false });
  expect(text.match(/= .*random_real\(\d/g)).toHaveLength(2);
});

it("compares files, a pipeline and a define's values from the command line, whatever would be proposed for each", async () => {
  const { sandbox } = agent;
  const pass = (kernel, from, to) => ({ kernel, global: [32], args: [{ buffer: from }, { buffer: to }] });
  sandbox.write({
    "x.csv": range(32, (at) => (at * 7) % 11).join("\n"),
    "two.clplay.json": {
      version: 1,
      main: "k.cl",
      files: {
        "k.cl":
          "kernel void add(global const int *in, global int *out) { out[get_global_id(0)] = in[get_global_id(0)] + 1; }",
        "x.csv": { path: "x.csv" },
      },
      buffers: {
        x: { type: "int", count: 32, init: { kind: "file", file: "x.csv" } },
        mid: { count: 32 },
        y: { count: 32 },
      },
      launches: [pass("add", "x", "mid"), pass("add", "mid", "y")],
    },
    "one.cl":
      "kernel void both(global int *b, global const int *a) { b[get_global_id(0)] = a[get_global_id(0)] + ADD; }",
  });
  const compare = (...args) => sandbox.clplay(["compare", ...args, "--no-watch"]);
  const { status, json } = await compare("two.clplay.json", "one.cl:ADD=2:local=8", ":ADD=3", "one.cl", "--json");
  expect([status, summary(json)]).toEqual([1, like(/^timed/, /^timed/, /^wrong y differs/, /^buildFailed .*ADD/)]);
  expect(json.results[1]).toMatchObject({ file: "one.cl", ok: true, launches: [{ global: [32], local: [8] }] });

  const varied = await compare("one.cl", "--vary", "ADD=2,(1+1)", "--arg", "a=random");
  expect([varied.status, varied.stdout]).toEqual([
    0,
    expect.stringMatching(/^VARIANT +TIME +SPEED-UP.*\n.*ADD=2 .* 1× /),
  ]);
  expect((await compare("one.cl:ADD=1", ":ADD=1:ADO=2")).stderr).toContain("ADO cannot be varied");
  expect(await compare("one.cl:ADD=1")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("only one variant"),
  });
});

it("claims nothing where the first writes nothing, and takes no struct of another layout", async () => {
  const withStruct = (fields, body) =>
    documentWith(`typedef struct { ${fields} } P; kernel void k(global const P *p, global int *o) { ${body} }`);
  const compare = async (...documents) =>
    summary(
      await agent.call("compareVariants", documents[0], {
        variants: documents.map((own, at) => ({ name: `v${at}`, document: own })),
        watch: false,
      }),
    );
  const idle = withStruct("int a; float b;", "");
  expect(await compare(idle, idle)).toEqual(like(/^invalid It changes no buffer/, /^invalid .* since v0 failed/));
  const body = "o[get_global_id(0)] = 1;";
  expect(await compare(withStruct("int a; float b;", body), withStruct("float b; int a;", body))).toEqual(
    like(/^timed/, /^invalid Its p has another layout/),
  );
});

it("checks a run and a sweep against a reference with defines or a source of its own", async () => {
  const checkedBy = (own, rest = {}) => ({
    version: 2,
    main: "k.cl",
    files: {
      "k.cl": `kernel void k(global const int *x, global int *y) {
        for (int at = 0; at < PER; at++) y[get_global_id(0) * PER + at] = x[get_global_id(0) * PER + at] * (PER == 4 ? 3 : 2);
      }`,
      "plain.cl": `kernel void plain(global int *to, global const int *from) { to[get_global_id(0)] = from[get_global_id(0)] * 2; }`,
    },
    defines: { PER: 2 },
    buffers: { x: { type: "int", count: 64, init: { kind: "random" } }, y: { type: "int", count: 64, expect: own } },
    launches: [{ kernel: "k", global: ["64 / PER"] }],
    ...rest,
  });
  const withDefines = (defines) => ({ reference: [{ kernel: "k" }], defines });
  const plain = (global) => ({ reference: [{ kernel: "plain", global }], source: "plain.cl" });
  const run = (own, rest, watch = false) => agent.run(checkedBy(own, rest), { watch });

  expect((await run(withDefines({ PER: 1 }))).verdict).toBe("passed");
  expect((await run(withDefines({ PRE: 1 }))).verdict).toBe("unchecked");
  expect((await run(plain([64]))).verdict).toBe("passed");
  expect(errorsOf(await run(plain([64]), { defines: { PER: 4 } }))).toContain(
    "differs from the kernel plain of plain.cl",
  );
  expect(errorsOf(await run(plain([65]), {}, true))).toMatch(/reference kernel plain of plain.cl failed: plain.cl:1/);
  expect(errorsOf(await run({ ...plain([64]), source: "gone.cl" }))).toContain("not among the document's files");

  const swept = checkedBy(withDefines({ PER: 1 }), {
    defines: { PER: 4 },
    tune: { defines: { PER: [2, 4] }, local: [[4]] },
  });
  agent.sandbox.write({ "swept.clplay.json": swept });
  const tuned = await agent.sandbox.clplay(["tune", "swept.clplay.json", "--no-watch", "--abs", "1000", "--json"]);
  const { trials, diagnostics } = tuned.json;
  expect(trials.map(({ outcome }) => outcome)).toEqual(["timed", "wrong"]);
  expect(diagnostics.map(({ message }) => message).join()).toContain("tolerance that you gave does not hold for y");
  await expect(agent.call("export", swept)).rejects.toThrow("cannot be exported");
});
