import { expect, test } from "vitest";
import recorded from "../fixtures/builds/nv-verbose.json";
import { kernelResources } from "../index.ts";

test("reads NVIDIA's recorded log", () => {
  expect([...kernelResources(recorded.logs["NVIDIA 580 (H200)"].log)]).toEqual([
    ["saxpy", { registers: 10, spillStoreBytes: 0, spillLoadBytes: 0 }],
  ]);
});

test("keeps kernels apart, and a called function's spills out of them", () => {
  const log = [
    "ptxas info    : Compiling entry function 'a' for 'sm_90a'",
    "ptxas info    : Function properties for a",
    "    96 bytes stack frame, 88 bytes spill stores, 92 bytes spill loads",
    "ptxas info    : Used 255 registers, 360 bytes cmem[0]",
    "ptxas info    : Function properties for helper",
    "ptxas         .     8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads",
    "ptxas info    : Compiling entry function 'b' for 'sm_90a'",
    "ptxas info    : Used 4 registers",
  ].join("\r\n");
  expect(Object.fromEntries(kernelResources(log))).toEqual({
    a: { registers: 255, spillStoreBytes: 88, spillLoadBytes: 92 },
    b: { registers: 4 },
  });
});
