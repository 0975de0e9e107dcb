import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stepsOf } from "@clplay/experiment/trace";
import { expect, test } from "vitest";
import { example } from "../testing/examples.ts";
import { repository } from "../testing/harness.ts";
import { errorsOf, sharedAgent } from "../testing/running.ts";
import { spansOf } from "../testing/tracing.ts";

const agent = sharedAgent({ CLPLAY_OCLGRIND: "" });
const manual = readFileSync(join(repository, "docs/walk-through.md"), "utf8");

test("each step of the walk-through shows what the manual quotes", async () => {
  const mends = [
    ["if (me < n)", "barrier(CLK_LOCAL_MEM_FENCE); if (me < n)"],
    [", sum = 0;", "; float sum = 0;"],
    ["me * each + i", "i * GROUP + me"],
  ];
  const after = (count) =>
    example("tour/means", (source) => mends.slice(0, count).reduce((text, mend) => text.replace(...mend), source));
  const errors = errorsOf(await agent.run(after(0), { check: true })).split("\n");
  for (const quoted of [errors[0].replace(/ \(in .*/, ""), errors.at(-1)]) expect(manual).toContain(quoted);
  const steps = stepsOf(spansOf(await agent.call("record", after(1), { item: [0] })));
  expect(steps.find(({ line }) => line === 9).values).toEqual({ "rows[0]": expect.closeTo(0.5733976), sum: 0 });
  const [slow, mended] = [
    await agent.call("profile", after(2), { repeats: 1 }),
    await agent.call("profile", after(3), { repeats: 1 }),
  ];
  expect(manual).toContain(slow.launches[0].advice[0].message);
  expect([slow.verdict, mended.verdict, mended.launches[0].advice]).toEqual(["passed", "passed", []]);
});
