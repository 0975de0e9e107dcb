import { readFileSync } from "node:fs";
import { decodeLink, documentOf, encodeLink } from "@clplay/protocol";
import { describe, expect, test } from "vitest";
import { CRASH, eventually, kernel, kernelNames, places, sandboxForFile } from "../testing/builds.ts";

const sandbox = sandboxForFile();
/** With no registered driver, Oclgrind is the default, and starts soonest. */
const env = { OCL_ICD_VENDORS: sandbox.path("no-vendors") };
const clplay = (args, options?) => sandbox.clplay(args, { env, ...options });
const build = (...args) => clplay(["build", ...args, "--json"]);
sandbox.write({ "good.cl": kernel(), "src/bad.cl": '#include "bad.h"', "src/bad.h": "\n  oops" });

test("a build prints its diagnostics as editors read them, and exits with 0 or 1", async () => {
  const [good, bad] = await Promise.all([clplay(["build", "good.cl"]), clplay(["build", "src/bad.cl"])]);
  expect([good.status, bad.status]).toEqual([0, 1]);
  expect(good.stdout).toMatch(/^SUCCESS good.cl on Oclgrind Simulator in \d+ ms: k\n$/);
  expect(bad.stdout).toMatch(/^src\/bad.h:2:3: error: unknown type name 'oops'$/m);
  expect(bad.stdout).toContain("FAILED src/bad.cl on Oclgrind Simulator: CL_BUILD_PROGRAM_FAILURE (-11)");
});

test("many files are reported in the order given, and a crash costs only its own", async () => {
  const names = Array.from({ length: 12 }, (_, at) => `k${(at * 7) % 12}`);
  sandbox.write(Object.fromEntries(names.map((name) => [`many/${name}.cl`, name === "k2" ? CRASH : kernel(name)])));
  const { status, json } = await build(...names.map((name) => `many/${name}.cl`));
  expect(status).toBe(1);
  expect(json.results.map((result) => [result.file, ...kernelNames(result)])).toEqual(
    names.map((name) => (name === "k2" ? ["many/k2.cl"] : [`many/${name}.cl`, name])),
  );
});

test("files as people save them give the same result, and UTF-16 is named without stopping its folder", async () => {
  const text = `// café\n/* é */ ${kernel("k", "o[0] = 1 / 0;")}`;
  const forms = {
    "bom.cl": `\uFEFF${text}`,
    "crlf.cl": text.replaceAll("\n", "\r\n"),
    "latin1.cl": Buffer.from(text, "latin1"),
    "no-newline.cl": text.trimEnd(),
    "upper.CL": text,
  };
  const wide = Buffer.from(`\uFEFF${text}`, "utf16le");
  for (const [name, bytes] of Object.entries({ ...forms, "wide.cl": wide, "helpers.cl": "int f();" }))
    sandbox.write({ [`forms/${name}`]: bytes });
  const { results } = (await build("forms")).json;
  expect(results.pop()).toMatchObject({
    file: "forms/wide.cl",
    ok: false,
    diagnostics: [{ message: expect.stringContaining("UTF-16") }],
  });
  expect(results.flatMap(places)).toEqual(Object.keys(forms).map((name) => `forms/${name}:2:49 warning`));
});

test("a document's paths are relative to it, and the command line's to the working directory", async () => {
  sandbox.write({
    "doc/a.clplay.json": { ...documentOf("k.cl", { path: "src/k.cl" }), options: "-I inc", defines: { B: "old" } },
    "doc/src/k.cl": `#include "near.h"\n#include <a.h>\n#include <c.h>\n${kernel("A")}${kernel("B")}`,
    "doc/src/near.h": "",
    "doc/inc/a.h": "#define A first",
    "my inc/c.h": "",
  });
  const { results } = (await build("doc/a.clplay.json", "-D", "B=second", "-I", "my inc")).json;
  expect(kernelNames(results[0]).sort()).toEqual(["first", "second"]);
});

test("a bare file gets no option that changes its code, and standard input builds", async () => {
  const { json } = await clplay(["build", "-", "--json"], { input: kernel() });
  expect(json.results).toMatchObject([{ file: "stdin.cl", ok: true, options: "-cl-kernel-arg-info" }]);
});

test("-d takes an id, indices, a part of a name, the ICD suffix or all", async () => {
  const [pocl, oclgrind] = (await sandbox.clplay(["devices", "--json"])).json.devices.map(({ id }) => id);
  const forms = [
    [[], [pocl]],
    [["-d", oclgrind], [oclgrind]],
    [
      ["-d", "1:0", "-d", "PoCL"],
      [oclgrind, pocl],
    ],
    [
      ["-d", "SIMUL", "-d", "portable"],
      [oclgrind, pocl],
    ],
    [
      ["-d", "all"],
      [pocl, oclgrind],
    ],
  ];
  // An option string that cannot be split ends each build before it costs any time.
  sandbox.write({ "quick.json": { ...documentOf("k.cl", ""), options: "'" } });
  const runs = await Promise.all(forms.map(([args]) => sandbox.clplay(["build", "quick.json", "--json", ...args])));
  expect(runs.map(({ json }) => json.results.map(({ device }) => device))).toEqual(forms.map(([, ids]) => ids));
});

describe.concurrent("wrong usage and unreadable input exit with 2", () => {
  sandbox.write({
    "wide.cl": Buffer.from("int", "utf16le"),
    "newer.json": { version: 3 },
    "huge.cl": Buffer.alloc(2 ** 24 + 1, " "),
  });
  test.for([
    [["gone.cl"], "Cannot read gone.cl: no such file"],
    [["wide.cl"], "UTF-16"],
    [["huge.cl"], "16 MiB"],
    [["newer.json"], "has format 3"],
    [["http://localhost:4680/#s=1.AAAA"], "damaged"],
    [["good.cl", "--bogus"], "unknown option '--bogus'"],
    [["good.cl", "--timeout", "0"], "Expected seconds"],
    [["src", "-D", "1=2"], "is not a define"],
    [["good.cl", "-d", "9:9"], 'No device fits "9:9"'],
    [["good.cl", "src/bad.cl", "-o", "one.bin"], "needs a folder"],
    [["src/bad.cl", "-o", "src/bad.h"], "would overwrite"],
  ])("%j", async ([args, message], { expect }) => {
    expect(await build(...args)).toMatchObject({
      status: 2,
      stderr: "",
      json: { error: { message: expect.stringContaining(message) } },
    });
  });
});

test("names and logs cannot steer the terminal", async () => {
  sandbox.write({ "\x1b[2J.cl": "#error \x1b]0;title\x07 \x9b2J \u202e\n" });
  const args = ["build", "\x1b[2J.cl", "--log"];
  const runs = await Promise.all([clplay(args), clplay([...args, "--json"]), clplay(["build", "\x1b[2Jgone"])]);
  expect(runs[0].stdout).toContain(String.raw`\u{1b}[2J.cl:1:2: error:`);
  expect(runs.map(({ stdout, stderr }) => stdout + stderr).join("")).not.toMatch(/[^\P{Cc}\n]/u);
});

test("--watch builds again when the source or a header changes, also after an unreadable one", async () => {
  sandbox.write({ "watched/k.cl": `#include "name.h"\n${kernel("NAME")}` });
  let output = "";
  const child = sandbox.spawn(["build", "watched/k.cl", "--watch"], { env });
  child.stdout.on("data", (chunk) => {
    output += chunk;
  });
  const steps = [
    [{}, "'name.h' file not found"],
    [{ "watched/name.h": "#define NAME one" }, "ms: one"],
    [{ "watched/k.cl": `#include "wide.h"\n${kernel("NAME")}`, "watched/wide.h": "\0" }, "UTF-16"],
    [{ "watched/wide.h": "#define NAME two" }, "ms: two"],
  ];
  for (const [files, expected] of steps) {
    sandbox.write(files);
    await eventually(() => expect(output).toContain(expected));
  }
  child.kill();
});

describe("links", () => {
  test("share packs the headers, and the link builds elsewhere", async () => {
    sandbox.write({ "shared/k.cl": `#include "a.h"\n${kernel("NAME")}`, "shared/a.h": "#define NAME GIVEN" });
    const { stdout, stderr } = await clplay(["share", "shared/k.cl", "--port", "5000", "-D", "GIVEN=linked"]);
    expect(stdout).toMatch(/^http:\/\/localhost:5000\/#s=1\.[\w-]+\n$/);
    expect(stderr).toContain("also holds a.h");
    expect((await decodeLink(stdout)).files["a.h"]).toBe(readFileSync(sandbox.path("shared/a.h"), "utf8"));
    expect(kernelNames((await build(stdout.trim())).json.results[0])).toEqual(["linked"]);
  });

  test("share lists the data that a buffer reads, and unknown fields, and leaves out other data", async () => {
    const files = { "k.cl": kernel(), "used.csv": { path: "used.csv" }, "old.csv": { path: "old.csv" } };
    const buffers = { x: { init: { kind: "file", file: "used.csv" } } };
    const document = { ...documentOf("k.cl", ""), files, buffers, _note: "private" };
    sandbox.write({ "data/d.clplay.json": JSON.stringify(document), "data/used.csv": "1\n", "data/old.csv": "2\n" });
    const { stdout, stderr } = await clplay(["share", "data/d.clplay.json"]);
    expect(stderr).toContain("also holds used.csv.");
    expect(stderr).toContain("does not use: _note.");
    expect(Object.keys((await decodeLink(stdout)).files)).toEqual(["k.cl", "used.csv"]);
  });

  test("a link that reads from the disk needs --trust", async () => {
    const link = await encodeLink(documentOf("k.cl", `#include "${sandbox.path("good.cl")}"`), "http://localhost:4680");
    const [refused, trusted] = await Promise.all([build(link), build(link, "--trust")]);
    expect([refused.status, refused.json.error.message]).toEqual([2, expect.stringContaining("--trust")]);
    expect(kernelNames(trusted.json.results[0])).toEqual(["k"]);
  });
});
