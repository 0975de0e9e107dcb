import { expect, it } from "vitest";
import { boundOf, largerOf } from "./index.ts";

const MiB = 2 ** 20;
const peaks = {
  gigabytesPerSecond: 1000,
  gigaflopsPerSecond: 20_000,
  doubleGigaflopsPerSecond: 500,
  launchMs: 0.005,
  cacheBytes: 32 * MiB,
};
const counts = { flops: 0, doubleFlops: 0, functions: 0, bytesRead: 0, bytesWritten: 0, steps: 1 };

it.each([
  [{}, { medianMs: 0.01 }, MiB, "launch", "Too small to tell: it takes 10 µs"],
  [{ flops: 1e10 }, { medianMs: 1 }, MiB, "arithmetic", "50% of the arithmetic peak"],
  [{ flops: 4e8, doubleFlops: 4e8 }, { medianMs: 1 }, MiB, "arithmetic", "80% of the arithmetic peak"],
  [{ flops: 1e11 }, { medianMs: 1 }, MiB, "arithmetic", "the compiler has removed some"],
  [{ flops: 1e11, steps: 10 }, { medianMs: 0.1, meanStepMs: 1 }, MiB, "arithmetic", "50% of"],
  [{ flops: 1e8 }, { medianMs: 1 }, 9e8, "memory", "90% of the memory's bandwidth"],
  [{}, { medianMs: 0.025 }, 30 * MiB, "cache", "fit in the cache of about 32 MiB"],
  [{ flops: 1e9, bytesRead: 4e9 }, { medianMs: 1 }, 1e8, "neither", "the same bytes many times, 4,000 GB/s"],
  [{ flops: 1e8, functions: 1e8 }, { medianMs: 1 }, 1e8, "neither", "math functions"],
])("says what bounds %j in %j", (own, timed, footprint, kind, words) => {
  expect(boundOf({ ...counts, ...own }, timed, footprint, peaks)).toMatchObject({
    kind,
    message: expect.stringContaining(words),
  });
});

it("offers a larger size that the buffers follow, and none that would be wrong or slow", () => {
  const launch = { ...counts, medianMs: 0.006, global: [256, 256], bound: { kind: "launch", fitsCache: true } };
  const offer = (document, own = {}) =>
    largerOf({
      document,
      defines: new Map(Object.entries({ TILE: "16", N: "256" })),
      setup: { launches: [{}] },
      launches: [{ ...launch, ...own }],
      bytes: MiB / 2,
      mostBytes: Infinity,
      peaks,
    });
  const square = { buffers: { a: { shape: ["N", "N"] }, b: { count: "TILE" } } };
  expect(offer(square)).toEqual({ defines: { N: "4096" } });
  expect(offer(square, { medianMs: 10, bytesRead: 1e9 })).toEqual({ defines: { N: "1024" } });
  expect(offer({})).toEqual({ global: [4096, 4096] });
  expect(offer(square, { bound: { kind: "arithmetic", fitsCache: true } })).toBeUndefined();
  expect(offer({ buffers: { a: { count: 65_536 } } })).toBeUndefined();
  expect(offer({ buffers: { a: { count: "N", expect: { values: [1] } } } })).toBeUndefined();
});
