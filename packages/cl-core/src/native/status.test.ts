import { readFileSync } from "node:fs";
import { describeStatus, statusCodes } from "@clplay/protocol/status";
import { expect, test } from "vitest";
import { loaderName } from "./index.ts";

test("the table has every status in Khronos's headers", () => {
  const headers = [
    "cl",
    "cl_ext",
    "cl_gl",
    "cl_egl",
    "cl_d3d10",
    "cl_d3d11",
    "cl_dx9_media_sharing",
    "cl_va_api_media_sharing_intel",
  ];
  const text = headers.map((name) => readFileSync(`/usr/include/CL/${name}.h`, "utf8")).join("\n");
  // Build states and list ends are negative too, and Intel's DX9 names repeat Khronos's numbers.
  const defined = [...text.matchAll(/^#define (CL_\w+) +(-\d+)/gm)]
    .filter(([, name]) => !/^CL_BUILD_(NONE|ERROR|IN_PROGRESS)$|_LIST_END_|DX9.*_INTEL$/.test(name))
    .map(([, name, code]) => [name, Number(code)]);
  expect(defined.length).toBeGreaterThan(90);
  expect(statusCodes).toMatchObject(Object.fromEntries(defined));
});

test("a status is shown by name and number", () => {
  expect([-11, -5555].map(describeStatus)).toEqual(["CL_BUILD_PROGRAM_FAILURE (-11)", "unknown status (-5555)"]);
});

test("each system has its own loader", () => {
  expect(["linux", "darwin", "win32"].map((system) => loaderName(system))).toEqual([
    "libOpenCL.so.1",
    "/System/Library/Frameworks/OpenCL.framework/OpenCL",
    "OpenCL.dll",
  ]);
});
