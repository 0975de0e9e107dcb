import { buildProgram } from "@clplay/cl-core";
import { useDriver } from "@clplay/cl-core/testing/drivers";
import { expect, test } from "vitest";
import { builtins } from "./index.ts";
import { probeOf } from "./testing/probes.ts";

const { device } = useDriver("oclgrind");
const build = (text, version) => buildProgram(device, { kind: "source", text }, `-cl-std=CL${version} -w`).build;
const since2 = [...builtins.values()].filter(
  ({ needs }) => /^OpenCL C 2\.0/.test(needs) && !/cl_|sub-groups/.test(needs.replaceAll("__opencl_", "")),
);

test("OpenCL C 2.0 has every name that needs it", () => {
  const { status, log } = build(since2.map(probeOf).join("\n"), "2.0");
  expect(status, log).toBe(0);
});

test("OpenCL C 1.2 has none of the functions that need 2.0", () => {
  const functions = since2.filter(({ kind }) => kind === "function");
  expect(functions).not.toEqual([]);
  // A declared function's name could not be given to a type.
  const { status, log } = build(functions.map(({ name }) => `typedef int ${name};`).join("\n"), "1.2");
  expect(status, log).toBe(0);
  expect(build("typedef int popcount;", "1.2").log).toContain("redefinition");
});

test.each(["function", "type", "qualifier", "keyword", "constant"])("the probe of an unknown %s fails", (kind) => {
  const signature = kind === "function" ? "int unheard_of(int x)" : undefined;
  expect(build(probeOf({ name: "unheard_of", kind, signature, summary: "" }), "1.2").log).toContain("error");
});
