import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { example, exampleNames, examplesFolder as folder } from "../../testing/examples.ts";
import { sharedAgent } from "../../testing/running.ts";
import { spansOf } from "../../testing/tracing.ts";

const agent = sharedAgent({ CLPLAY_OCLGRIND: "" });

it.each(exampleNames)("%s is traced to its end", async (name) => {
  const recorded = await agent.call("record", example(name), { watch: false });
  const spans = spansOf(recorded);
  const last = spans.eventsOf(
    spans.spanOf.findLastIndex((_, step) => spans.eventsOf(step).some(({ kind }) => kind === "store")),
  );
  expect([recorded.diagnostics, last.length > 0]).toEqual([[], true]);
});

it("shows why the border is wrong, and passes it once it is mended", async () => {
  const { status, stdout } = await agent.sandbox.clplay([
    "trace",
    join(folder, "border.clplay.json"),
    "--element",
    "smoothed[0,5]",
    "--steps",
  ]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/border.cl:11 \[1\] {2}x = 4294967295/)]);
  await agent.passing(example("border", (source) => source.replace("x + dx, y)", "max(x + dx, 0), y)")));
});

it("traces a C# kernel at its own lines", async () => {
  const path = join(folder, "csharp/Mandelbrot.cs");
  const lineOf = (text) =>
    readFileSync(path, "utf8")
      .split("\n")
      .findIndex((line) => line.includes(text)) + 1;
  const { json } = await agent.sandbox.clplay(["trace", path, "--global", "512", "--item", "33", "--json"]);
  const [{ item, steps }] = json.results;
  expect([item, new Set(steps.map(({ file }) => file))]).toEqual([
    [33],
    new Set([path, join(folder, "csharp/KernelBase.cs")]),
  ]);
  expect(steps.find(({ line }) => line === lineOf("var real")).values).toEqual({ real: 3 / 32 - 2 });
  expect(steps.find(({ line }) => line === lineOf("steps[index] = step")).values).toEqual({ "steps[33]": 1 });
});
