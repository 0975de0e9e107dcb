import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { describeReport, parseReport } from "../../capabilities/index.ts";
import { compareWithClinfo } from "../../testing/clinfo.ts";
import { useDriver } from "../../testing/drivers.ts";
import { readReport } from "./index.ts";

// PoCL's image limits follow its memory, which must not change between our queries and clinfo's.
process.env.POCL_MEMORY_LIMIT = "1";
const { device, facts } = useDriver("pocl");
const report = readReport(device);
const entry = (name) => report.device.info.find((candidate) => candidate.name === name);

test("the report has all that clinfo prints", () => {
  const { compared, differences } = compareWithClinfo(report, execFileSync("clinfo", ["--raw"], { encoding: "utf8" }));
  expect(differences).toEqual([]);
  expect(compared).toBeGreaterThan(100);
  expect(entry("CL_DEVICE_GLOBAL_MEM_SIZE").value).toBe(2 ** 30);
});

test("the report survives saving, and is the same each time", () => {
  expect(parseReport(JSON.stringify(report), "The report")).toStrictEqual(readReport(device));
});

test("it has the fields by which OpenCLCapsViewer knows a device and a system", () => {
  const { name, version, driverVersion } = facts;
  expect(report).toMatchObject({
    device: {
      identifier: { devicename: name, gpuname: name, deviceversion: version, driverversion: driverVersion },
      opencl: { versionmajor: 3, versionminor: 0 },
    },
    environment: { type: 1, reportversion: "1.1" },
  });
});

test("extensions have versions, and handles become names", () => {
  expect(report.device.extensions).toContainEqual({ name: "cl_khr_fp64", version: 0x400000 });
  expect(entry("CL_DEVICE_PLATFORM").value).toBe(facts.platform);
  expect(entry("CL_DEVICE_PARENT_DEVICE").value).toBe("");
});

test("an image format is listed once with all its accesses", () => {
  const rows = describeReport(report).find(({ title }) => title === "Image formats: 2D").rows;
  expect(rows).toHaveLength(report.device.imageformats.filter(({ type }) => type === 0x10f1).length);
  expect(rows.find(({ label }) => label === "2D RGBA FLOAT").text).toBe(
    "read-only, write-only, read-write, read and write in one kernel",
  );
});

test("without a context, only the image formats are missing", () => {
  const { platform, handle } = device;
  expect(readReport({ platform, handle })).toEqual({ ...report, device: { ...report.device, imageformats: [] } });
});

test("refused queries show their status, and the rest are still asked", () => {
  const { platform, device: refused } = readReport({ platform: device.platform, handle: 0n });
  expect(platform).toEqual(report.platform);
  expect(refused.info.length).toBeGreaterThan(40);
  for (const failed of refused.info) expect(failed).toMatchObject({ value: null, error: "CL_INVALID_DEVICE (-33)" });
});
