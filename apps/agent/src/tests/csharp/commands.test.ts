import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { kernelNames, places, sandboxForFile } from "../../testing/builds.ts";
import { repository } from "../../testing/harness.ts";

const sandbox = sandboxForFile();
const samples = join(repository, "examples/csharp");
const build = (...args) => sandbox.clplay(["build", ...args, "-d", "oclgrind", "--json"]);
const kernelClass = (name, body) =>
  `class ${name} : SymbolKernel\n{\n  public void Run(int[] o)\n  {\n    ${body}\n  }\n}\n`;

cpSync(samples, sandbox.path("mixed"), { recursive: true });
sandbox.write({
  "mixed/Bad.cs": kernelClass("Bad", "var list = new int[2];"),
  "mixed/Wide.cs": Buffer.from(kernelClass("Wide", ""), "utf16le"),
});

test("the samples import, and build both as .cl files and directly", async () => {
  expect(await sandbox.clplay(["import", samples, "-o", "out"])).toMatchObject({
    status: 0,
    stdout: "Wrote 3 of 3 kernels to out\n",
  });
  expect(readdirSync(sandbox.path("out"))).toEqual(["Blur.cl", "Darts.cl", "Mandelbrot.cl"]);
  const { status, json } = await build("out", samples, join(samples, "Darts.cs"));
  expect([status, ...json.results.flatMap(kernelNames)]).toEqual([0, ...Array(7).fill("Run")]);
});

test("import names a bad file's line and writes the others", async () => {
  const { status, stdout } = await sandbox.clplay(["import", "mixed", "-o", "partly"]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^mixed\/Bad.cs:5:16: error: .*new/m);
  expect(stdout).toMatch(/^mixed\/Wide.cs: error: .*UTF-16/m);
  expect(readdirSync(sandbox.path("partly"))).toHaveLength(3);
});

test("building a folder fails its bad files and builds the others", async () => {
  const { status, json } = await build("mixed");
  expect(status).toBe(1);
  expect(json.results.map(({ file, ok }) => `${file} ${ok}`)).toEqual(
    ["Bad.cs false", "Blur.cs true", "Darts.cs true", "Mandelbrot.cs true", "Wide.cs false"].map(
      (row) => `mixed/${row}`,
    ),
  );
  expect(places(json.results[0])).toEqual(["mixed/Bad.cs:5:16 error"]);
});

test("a driver's error points at the C# line", async () => {
  sandbox.write({
    "one/Clash.cs": kernelClass("Clash", "o[0] = 1;\n    int clash = o[1];"),
    "one/SymbolKernel.cs": "class SymbolKernel {}",
  });
  const [result] = (await build("one", "-D", "clash=5")).json.results;
  expect(result.status).toBe(-11);
  expect(result.diagnostics[0]).toMatchObject({ severity: "error", file: "one/Clash.cs", line: 6 });
});

test("a folder with no kernel class is wrong usage", async () => {
  sandbox.write({ "plain/A.cs": "class A {}" });
  const runs = await Promise.all([sandbox.clplay(["import", "plain", "-o", "none", "--json"]), build("plain")]);
  for (const { status, json } of runs)
    expect([status, json.error.message]).toEqual([2, expect.stringContaining("public void Run")]);
});

test("share packs only the siblings that a C# file uses, and the link builds", async () => {
  sandbox.write({
    "some/K.cs": kernelClass("K", "o[0] = Sizes.Width; // No Secrets"),
    "some/Sizes.cs": "static class Sizes { public const int Width = Units.One * 2; }",
    "some/sub/Units.cs": "static class Units { public const int One = 1; }",
    "some/Secrets.cs": 'static class Secrets { public const string Key = "key"; }',
    "some/Other.cs": kernelClass("Other", "o[0] = Sizes.Width;"),
  });
  const { json } = await sandbox.clplay(["share", "some/K.cs", "--json"]);
  expect(json.files.sort()).toEqual(["K.cs", "Sizes.cs", "sub/Units.cs"]);
  expect((await build(json.link)).status).toBe(0);
});

test("a document names one of a file's kernels, and is told which there are", async () => {
  const files = { "Two.cs": `namespace N { ${kernelClass("Good", "")}${kernelClass("Bad", "new int[2];")} }` };
  const names = ["N.Good", "N.Bad", "Gone", undefined].map((chosen) => {
    sandbox.write({ [`${chosen}.clplay.json`]: { version: 2, main: "Two.cs", kernelClass: chosen, files } });
    return `${chosen}.clplay.json`;
  });
  const { json } = await build(...names);
  expect(json.results.map(({ ok, diagnostics }) => ok || diagnostics[0].message)).toEqual([
    true,
    expect.stringContaining("new"),
    expect.stringMatching(/has no kernel Gone.*N.Good, N.Bad/),
    expect.stringMatching(/holds several kernels.*N.Good, N.Bad/),
  ]);
});
