import { expect, test } from "vitest";
import { adviceOn } from "./advice.ts";

test("advice is told once for each buffer, in the interface's own terms", () => {
  const rounded = { obstacle: { buffer: "out", cure: "tolerance" } };
  const trials = [rounded, {}, rounded, { obstacle: { buffer: "parts", cure: "expect" } }];
  const told = (where) => adviceOn(trials, where).map(({ message }) => message);
  expect(told("tune")).toEqual([
    expect.stringMatching(/^If out differs.*clplay tune --rel.*tune\.scratch/),
    "Give parts an expect or, if it is no output, list it in tune.scratch.",
  ]);
  expect(told("page")).toEqual([
    expect.stringMatching(/^If out differs.*under Arguments.*under Scratch/),
    "Give parts an expectation under Arguments or, if it is no output, list it under Scratch.",
  ]);
});
