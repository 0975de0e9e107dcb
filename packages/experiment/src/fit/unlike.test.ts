import { noUsage } from "@clplay/source/usage";
import { expect, test } from "vitest";
import { completeSetup } from "../plan/index.ts";
import { contextOf, DEVICE, kernelOf } from "../plan/testing/context.ts";
import { Guesses, withUnlikeInputs } from "./index.ts";

const SIGNATURE = "global float* out, global const uchar* bins, float gain, float alpha, int shift, int flag, int gap";
const usage = {
  ...noUsage(),
  uses: [{ object: "out", at: 0, mode: "atomic", index: [], from: ["gap", "bins"] }],
  tests: [{ at: 0, difference: [], isEquality: true, from: ["flag"] }],
};

function proposed(reference, signature = SIGNATURE) {
  const kernels = [kernelOf("k", SIGNATURE), kernelOf("plain", signature)];
  const given = {
    buffers: { out: { count: 1024, expect: { reference: [{ kernel: "plain", ...reference }] } } },
    launches: [{ kernel: "k" }],
  };
  const usages = { k: usage, plain: usage };
  const guesses = new Guesses({ given, kernels, usages, device: DEVICE });
  const { launches, buffers } = withUnlikeInputs(completeSetup(given, contextOf(kernels, { usages })), guesses);
  const valuesOf = ([{ args }]) => args.flatMap(({ value }) => value ?? []);
  return { own: valuesOf(launches), theirs: valuesOf(buffers.out.expect.reference), bins: buffers.bins.init };
}

test("a kernel and its reference get scalars that tell them apart, but for flags and parts of an index", () => {
  const values = [0.75, 0.625, 7, 1, 1];
  expect(proposed({})).toMatchObject({ own: values, theirs: values, bins: { min: 0, max: 255 } });
});

test("a scalar stays where the reference has another name or a given value for it", () => {
  const { own, theirs } = proposed({ args: [{ name: "alpha", value: 2 }] }, SIGNATURE.replace("gain", "g"));
  expect([own, theirs]).toEqual([
    [1, 2, 3, 1, 1],
    [1, 2, 3, 1, 1],
  ]);
});
