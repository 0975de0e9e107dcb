import { expect, test } from "vitest";
import { outline } from "./testing/helpers.ts";
import { kernel, testOnDriver } from "./testing/on-driver.ts";

const build = testOnDriver("oclgrind");

test("turns the include stack into notes, innermost first", () => {
  const { diagnostics } = build({
    "main.cl": '\n#include "a.h"\n',
    "a.h": '#  include "b.h"\n',
    "b.h": "int g() { return zz; }\n",
  });
  expect(diagnostics.map(outline)).toEqual(["error b.h:1:18-20", "note a.h:1:12-17", "note main.cl:2:10-15"]);
});

test("says why -cl-std=CL3.0 fails, which the log does not", () => {
  expect(build(kernel(""), "-cl-std=CL3.0").errors[0].hint).toContain("no -cl-std=CL3.0");
});
