import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { documentWith, useExporter, VENDORS } from "../../testing/exporter.ts";

const { call, exported, script } = useExporter();
const stored = (name) =>
  JSON.parse(readFileSync(new URL(`../run/fixtures/${name}.clplay.json`, import.meta.url), "utf8"));
const writing = (body, expectation, type = "float") =>
  documentWith(`kernel void k(global ${type} *y) { size_t i = get_global_id(0); ${body} }`, {
    buffers: { y: { count: 2, expect: expectation } },
    launches: [{ kernel: "k", global: [2] }],
  });
const WORDS = { passed: "PASSED", unchecked: "RAN", failed: "FAILED" };

test.each([
  ["buffer-named-constructor", "passed", "constructor matches"],
  ["nothing-written", "unchecked", "neither side changed it"],
  ["all-nan", "unchecked", "only NaNs"],
  ["own-reference", "unchecked", "the same run"],
  ["reference-overruns", "failed", "The reference kernel wrote past the end of y"],
  ["no check", "unchecked", "y float[2]: 1 1", writing("y[i] = 1;")],
  ["a stray write", "failed", "A kernel wrote before the start of y", writing("y[i - 1] = 1;", undefined, "int")],
  ["listed zeros", "passed", "y is unchanged", writing("y[i] = 0;", { values: [0, 0] })],
  ["listed NaNs", "unchecked", "only NaNs", writing("y[i] = NAN;", { values: ["nan", "nan"] })],
  [
    "its own device",
    "unchecked",
    "the same run",
    writing("y[i] = 1;", { device: { platform: "Portable Computing Language" } }),
  ],
])("%s is %s, as in clplay, in C and in Python", async (name, verdict, text, document = stored(name)) => {
  const result = await call("run", document, "pocl", { repeats: 0 });
  const { status, stdout } = (await exported(document, "pocl"))(VENDORS.pocl);
  expect([result.verdict, stdout.trim().split("\n").at(-1), status]).toEqual([
    verdict,
    WORDS[verdict],
    result.ok ? 0 : 1,
  ]);
  expect(stdout).toContain(text);
  // Oclgrind builds much sooner.
  const python = (await script(document, "pocl"))(name === "its own device" ? VENDORS.pocl : VENDORS.oclgrind);
  expect([python.stdout.trim().split("\n").at(-1), python.status]).toEqual([WORDS[verdict], status]);
});

test("a mistaken field is refused", async () => {
  await expect(call("export", stored("misspelt-expect"))).rejects.toThrow("Did you mean `expect`?");
});
