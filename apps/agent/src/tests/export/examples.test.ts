import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { encodeLink } from "@clplay/protocol";
import { describe, expect, test } from "vitest";
import { documentWith, expectPass, useExporter, VENDORS } from "../../testing/exporter.ts";
import { repository } from "../../testing/harness.ts";

const { sandbox, call, compile, exported, inEachLanguage, binary } = useExporter();
// With one thread, a race always ends in the same way.
sandbox.env.POCL_MAX_PTHREAD_COUNT = "1";
const examples = join(repository, "examples");

function example(name) {
  const document = JSON.parse(readFileSync(join(examples, name), "utf8"));
  return { ...document, files: { [document.main]: readFileSync(join(examples, document.main), "utf8") } };
}

const names = readdirSync(examples).filter((name) => name.endsWith(".clplay.json"));

test.each(names)("%s has clplay's verdict as C and Python, and compiles as C++, with no warning", async (name) => {
  const document = example(name);
  // The examples' own suite shows that the others pass.
  const isFaulty = document.cases?.some(({ fails }) => fails);
  const { verdict } = isFaulty ? await call("run", document, "pocl", { repeats: 0 }) : { verdict: "passed" };
  const ending = { passed: / matches .*\nPASSED\n$/s, unchecked: /\nRAN\n$/, failed: /\nFAILED\n$/ }[verdict];
  const [c, cpp, python] = await inEachLanguage(document, "pocl");
  // The C++ is the same text as the C, so here it need only compile.
  const results = [c, python, ...(process.env.THOROUGH ? [cpp] : [])].map((program) => program(VENDORS.pocl));
  for (const result of results)
    expect(result).toEqual({ stdout: expect.stringMatching(ending), stderr: "", status: verdict === "failed" ? 1 : 0 });
  expect(results[0].stdout).toMatch(/: [\d.]+ ms/);
});

test("a wrong expectation fails, and names the value", async () => {
  const document = example("square.clplay.json");
  document.buffers.out.expect.values[3] = 10;
  const { status, stdout } = (await exported(document))();
  expect(stdout).toContain("out[3]: 9, expected 10\n  out differs from the expected values in 1 value.\nFAILED\n");
  expect(status).toBe(1);
});

test("a program has only the helpers that it uses", async () => {
  const { name, text } = await call("export", example("square.clplay.json"));
  expect(name).toBe("square.c");
  expect(text).not.toMatch(/random|create_image|to_half|set_sampler|unistd/);
});

test("a device is picked by index, and a bad index lists the choices", async () => {
  const run = await exported(example("square.clplay.json"));
  for (const args of [["0"], ["0", "0"]]) expectPass(run(VENDORS.oclgrind, args));
  for (const args of [["1"], ["0", "1"], ["-1"], ["gpu"], [""], ["0", "0", "0"]])
    expect(run(VENDORS.oclgrind, args)).toMatchObject({ status: 2, stderr: expect.stringContaining("0 0  Oclgrind") });
  sandbox.write({ "no-vendors/none": "" });
  const { status, stderr } = run(sandbox.path("no-vendors"));
  expect([status, stderr]).toEqual([1, expect.stringContaining("CL_PLATFORM_NOT_FOUND_KHR (-1001)")]);
});

test("a binary is embedded", async () => {
  const source = example("square.clplay.json");
  const { name, bytes } = await binary({ buildId: (await call("build", source)).buildId });
  const files = { [name]: { base64: Buffer.from(bytes).toString("base64") } };
  for (const program of await inEachLanguage({ ...source, main: name, files })) expectPass(program());
});

describe("clplay export", () => {
  const exportOf = (...args) => sandbox.clplay(["export", "-d", "oclgrind", ...args]);
  const scale = "kernel void scale(global int *x, int by) { x[get_global_id(0)] *= by + MORE; }";

  test("writes a bare source's proposed run, with the flags applied", async () => {
    sandbox.write({ "scale.cl": scale });
    const flags = ["-DMORE=1", "--global", "3", "--arg", "x=1,2,3", "--arg", "by=9"];
    expect(await exportOf("scale.cl", "--to", "c", "-o", "out/host.c", ...flags)).toMatchObject({ status: 0 });
    const text = readFileSync(sandbox.path("out/host.c"), "utf8");
    expect(text).toContain("cc -std=c99 -O2 host.c -o host -lOpenCL");
    expect(compile(text)().stdout).toContain("x int[3]: 10 20 30\n");
  });

  test("prints what the socket gives, for a link", async () => {
    const document = example("square.clplay.json");
    const link = await encodeLink(document, "http://localhost:4680");
    const [plain, { json }, result] = await Promise.all([
      exportOf(link),
      exportOf(link, "--json"),
      call("export", document),
    ]);
    expect([plain.stdout, json]).toEqual([result.text, result]);
  });

  test("exports the generated code of a C# kernel", async () => {
    const { stdout } = await exportOf(join(examples, "csharp/Darts.cs"), "--global", "16");
    expect(stdout).toContain('"kernel void Run(');
    expectPass(compile(stdout)());
  });

  test("keeps a failed build's errors off standard output", async () => {
    sandbox.write({ "broken.cl": scale });
    const stderr = expect.stringMatching(/broken\.cl:1:\d+: .*MORE/);
    expect(await exportOf("broken.cl")).toMatchObject({ status: 1, stdout: "", stderr });
  });

  test("refuses another language", async () => {
    const stderr = expect.stringContaining("choices are c, python");
    expect(await exportOf("any.cl", "--to", "rust")).toMatchObject({ status: 2, stderr });
  });
});

test("exporting with no watching runs none of the user's kernels", async () => {
  const source = "typedef struct { int a; } S; kernel void k(volatile global S *s) { for (;;) s->a++; }";
  expect((await call("export", documentWith(source), "pocl", { watch: false })).text).toContain("struct host_S {");
});

test("an export has the fitted arguments of a run, and tells what was changed", async () => {
  sandbox.write({ "next.cl": "kernel void k(global const int *x, global int *y) { y[0] = x[get_global_id(0) + 1]; }" });
  const flags = ["export", "next.cl", "--global", "1", "-d", "Portable"];
  const [fitted, proposed] = await Promise.all([sandbox.clplay(flags), sandbox.clplay([...flags, "--no-watch"])]);
  expect([fitted.stderr, proposed.stderr]).toEqual([
    expect.stringMatching(/next\.cl:1:\d+: warning: .* grown to 2/),
    "",
  ]);
  expectPass(compile(fitted.stdout)());
  expect(compile(proposed.stdout)().stderr).toContain("Invalid read");
});
