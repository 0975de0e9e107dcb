import { builtinLayout } from "@clplay/experiment/data";
import { expect, test } from "vitest";
import { describeOutput } from "./pinned-output.ts";
import { speedAgainst } from "./runs.ts";

test.each([
  [0, "The output is the same."],
  [1e-7, "The output differs only by rounding."],
  [0.5, "The output changed. out differs from the pinned run in 1 value. The first is out[0]: 1.5, expected 1."],
])("a difference of %d from the pinned run", async (by, text) => {
  const run = { buffers: { out: { count: 1, layout: builtinLayout("float"), writable: true, changed: "values" } } };
  async function differences({ tolerance }) {
    const ok = by <= (tolerance ? 0 : 1e-5);
    const first = ok ? [] : [{ index: 0, actual: 1 + by, expected: 1 }];
    return { buffers: { out: { ok, mismatches: first.length, first } } };
  }
  expect(await describeOutput({ differences }, run, run)).toBe(text);
});

test("a speed-up is doubted within noise, and from one sample", () => {
  const timed = (medianMs, count, spreadMs) => ({ result: { launches: [{ medianMs, count, spreadMs }] } });
  const doubts = [timed(9, 10, 2), timed(5, 1, 0), timed(5, 10, 1)].map(
    (run) => speedAgainst(run, timed(10, 10, 1)).doubt,
  );
  expect(doubts).toEqual(["within noise", "timed once", undefined]);
});
