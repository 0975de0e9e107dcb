import { expect, test } from "vitest";
import { outline } from "./testing/helpers.ts";
import { kernel, testOnDriver } from "./testing/on-driver.ts";

const build = testOnDriver("pocl");

test("names each symbol that the linker misses, and notes its use", () => {
  const { diagnostics } = build(
    `int f(int); // f\nint __attribute__((overloadable)) g(float);\n${kernel("/* f */ o[0] = f(1) + g(1.0f);")}`,
  );
  expect(diagnostics.map(outline)).toEqual(["error", "note main.cl:4:16-17", "error", "note main.cl:4:23-24"]);
  expect(diagnostics[2].message).toBe("undefined symbol 'g' when linking");
});

test("a warning is an error under -Werror", () => {
  expect(build(kernel("o[0] = 1.5;"), "-Werror").marks).toEqual(["1.5"]);
});

test("the -cl-std that a hint gives mends the build", () => {
  const source = kernel("o[0] = ctz(8);");
  const option = /-cl-std=CL3\.0/.exec(build(source, "-cl-std=CL1.2").errors[0].hint)[0];
  expect(build(source, option).diagnostics).toEqual([]);
});
