import { buildProgram } from "@clplay/cl-core";
import { useDriver } from "@clplay/cl-core/testing/drivers";
import { expect, test } from "vitest";
import { builtins, snippets } from "./index.ts";
import { FP64, IMAGES, SINCE_2, SINCE_3 } from "./needs.ts";
import { probeOf } from "./testing/probes.ts";

const { device } = useDriver("pocl");
const build = (text, options) => buildProgram(device, { kind: "source", text }, options).build;
const all = [...builtins.values()];

test("OpenCL C 1.2 has every name that needs nothing, images or doubles", () => {
  const offered = all.filter(({ needs }) => [undefined, IMAGES.needs, FP64.needs].includes(needs));
  const { status, log } = build(offered.map(probeOf).join("\n"), "-cl-std=CL1.2 -w");
  expect(status, log).toBe(0);
});

test("OpenCL C 3.0 has what needs no optional feature", () => {
  const offered = all.filter(({ needs }) => [SINCE_2.needs, SINCE_3.needs].includes(needs));
  const { status, log } = build(offered.map(probeOf).join("\n"), "-cl-std=CL3.0 -w");
  expect(status, log).toBe(0);
});

test.each(snippets)("the snippet $prefix builds with its default values", ({ prefix, body }) => {
  const defaults = new Map();
  const text = body
    .replace(/\$\{(\d)(?::([^}]*)|\|(\w+)[^}]*)}/g, (_, stop, value, firstChoice) => {
      defaults.set(stop, value ?? firstChoice);
      return defaults.get(stop);
    })
    .replace(/\$(\d)/g, (_, stop) => defaults.get(stop) ?? "");
  const source = prefix === "gridstride" ? `kernel void loop(uint count) {\n${text}\n}` : text;
  expect(build(source, "-cl-std=CL1.2 -Werror")).toMatchObject({ status: 0 });
});
