import { expect, it } from "vitest";
import { describeTiming, totalOf } from "./timing.ts";

it("gives the mean of steps, whose work may differ, and the median of repeats", () => {
  const samples = [1, 1, 1, 1, 96].map((time) => [time, 1]);
  expect(describeTiming(totalOf(samples, false))).toBe("21 ms a step, mean of 5");
  expect(describeTiming(totalOf(samples, true))).toMatch(/^2 ms median of 5/);
  expect([totalOf([[1], [1], [7]], false).meanMs, totalOf([[1], [7]], true)]).toEqual([3, undefined]);
});
