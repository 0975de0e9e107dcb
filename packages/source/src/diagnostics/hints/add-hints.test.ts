import { expect, test } from "vitest";
import { addHints } from "../index.ts";
import { deviceWith, failedBuild, sourcesOf } from "../testing/helpers.ts";

const hintOf = (message, { files = "x", options = "", ...facts } = {}) =>
  addHints(
    [{ severity: "error", message, file: "main.cl", line: 1, column: 1 }],
    sourcesOf(files),
    options,
    deviceWith(facts),
  )[0].hint;

test.each([
  "use of type 'double' requires cl_khr_fp64 support",
  "Use of type 'double' requires cl_khr_fp64 extension to be enabled",
  "Unknown type name 'double4'",
  "Use of undeclared identifier 'convert_double2'",
])("double without fp64: %s", (message) => {
  expect(hintOf(message)).toContain("no double precision");
});

test("a feature of 2.0 is offered in the version in which this device has it", () => {
  const message = "use of undeclared identifier 'work_group_all'";
  const features = ["__opencl_c_work_group_collective_functions"];
  const languageVersions = ["CL1.2", "CL3.0"];
  expect(hintOf(message, { languageVersions: ["CL1.2", "CL2.0"] })).toContain("build with -cl-std=CL2.0");
  expect(hintOf(message, { languageVersions, features })).toContain("build with -cl-std=CL3.0");
  expect(hintOf(message, { languageVersions })).toContain("does not have it");
  expect(hintOf(message, { languageVersions, features, options: "-cl-std=CL3.0" })).toBeUndefined();
});

test("a built-in of another vendor names its extension", () => {
  expect(hintOf("implicit declaration of function 'amd_bitalign' is invalid in OpenCL")).toContain("cl_amd_media_ops");
});

test("an error inside the host's C library blames the include", () => {
  const log = "/usr/include/stdio.h:27:10: fatal error: 'bits/libc-header-start.h' file not found";
  expect(failedBuild(log, sourcesOf("#include <stdio.h>"))[0].hint).toContain("no C library");
});

test("a missing header's namesake is pointed out", () => {
  const files = { "main.cl": "", "lib/Common.h": "" };
  expect(hintOf("'Common.h' file not found", { files })).toContain("-I lib");
  expect(hintOf("'lib/common.h' file not found", { files })).toContain("letter case");
});

test.each([
  ["use of undeclared identifier 'zz'", "zz; // é\u00a0"],
  ["use of undeclared identifier 'сумма'", "сумма"],
  ["use of undeclared identifier 'toString'", "toString"],
  ["implicit conversion from 'double' to 'int' changes value from 1.5 to 1", "1.5"],
  ["format string is not a string literal", '"\u201c"'],
])("no cause is made up for: %s", (message, files) => {
  expect(hintOf(message, { files })).toBeUndefined();
});

test.each([
  ["Unrecognized build options: -cl-nv-verbose -O3 ", "-cl-nv-verbose -O3", /NVIDIA's.*refuses -O3/],
  [
    'Error in processing command line: Don\'t understand command line argument "-fno-bin-llvmir"!',
    "-fno-bin-llvmir",
    /AMD's/,
  ],
  [
    "Couldn't create Clang invocation.",
    '-I inc0 -D S="a b" -w -cl-intel-no-spill',
    /^[^.]*-cl-intel-no-spill.*Intel's/,
  ],
  ["Couldn't create Clang invocation.", "-a -w -b", /one of -a, -b,/],
  ["Invalid build option: fast", "-w fast", /takes fast for an option/],
  [
    "Build option -cl-std specified OpenCL C version 2.0,but device cpu doesn't support that OpenCL C version.",
    "-cl-std=CL2.0",
    /no -cl-std=CL2\.0/,
  ],
])("a refused option is named: %s", (log, options, hint) => {
  expect(failedBuild(log, sourcesOf(""), deviceWith(), options)[0].hint).toMatch(hint);
});
