import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { queryNamed } from "../../capabilities/table/index.ts";
import { compareWithClinfo } from "../../testing/clinfo.ts";
import { useDriver } from "../../testing/drivers.ts";
import { readReport } from "./index.ts";

const report = readReport(useDriver("oclgrind").device);
const clinfo = execFileSync("clinfo", ["--raw"], { encoding: "utf8" });

test("the report has all that clinfo prints", () => {
  const result = compareWithClinfo(report, clinfo);
  expect(result.differences).toEqual([]);
  expect(result.compared).toBeGreaterThan(65);
});

test("an OpenCL 1.2 device has plain extension names, and no later queries or accesses", () => {
  expect(report.device.extensions).toContainEqual({ name: "cl_khr_spir", version: 0 });
  expect(report.device.info.map(({ name }) => name)).not.toContain("CL_DEVICE_SVM_CAPABILITIES");
  expect(report.device.imageformats).toContainEqual({
    type: 0x10f1,
    channelorder: 0x10b5,
    channeltype: 0x10de,
    flags: 7,
  });
});

describe("the comparison with clinfo", () => {
  const differencesWith = (info) =>
    compareWithClinfo({ ...report, device: { ...report.device, info } }, clinfo).differences;

  test.each([
    ["CL_DEVICE_VENDOR", { value: "Acme" }],
    ["CL_DEVICE_TYPE", { value: 4 }],
    ["CL_DEVICE_MAX_WORK_ITEM_SIZES", { value: [1024, 1024] }],
    ["CL_DEVICE_PARTITION_PROPERTIES", { value: 1, details: [{ name: "", detail: null, value: 0x1086 }] }],
    ["CL_DEVICE_LOCAL_MEM_SIZE", { value: null, error: "CL_INVALID_VALUE (-30)" }],
    ["CL_DEVICE_GLOBAL_MEM_SIZE", { enumvalue: 0 }],
  ])("notices %s changed to %j", (name, change) => {
    const changed = report.device.info.map((entry) => (entry.name === name ? { ...entry, ...change } : entry));
    expect(differencesWith(changed)).toEqual([expect.stringContaining(name)]);
  });

  test("notices a device that clinfo does not list", () => {
    expect(compareWithClinfo(report, "").differences).toEqual(["clinfo does not list Oclgrind Simulator (Oclgrind)"]);
  });

  test("finds the second platform's device, and reads NVIDIA's spellings", () => {
    const entry = (name, value, rest) => ({ name, enumvalue: queryNamed(name).enumvalue, value, ...rest });
    const details = (...values) => ({ details: values.map((value) => ({ value })) });
    const refused = { error: "CL_INVALID_VALUE (-30)" };
    const platform = [
      entry("CL_PLATFORM_NAME", "NVIDIA CUDA"),
      entry("CL_PLATFORM_SEMAPHORE_TYPES_KHR", null, refused),
      entry("CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", 0),
    ];
    const device = [
      entry("CL_DEVICE_NAME", "NVIDIA H200"),
      entry("CL_DEVICE_UUID_KHR", "01234567-89AB-CDEF-0123-456789ABCDEF"),
      entry("CL_DEVICE_LUID_KHR", "0000000000000000"),
      entry("CL_DEVICE_PCI_BUS_INFO_KHR", null, details(0, 0, 6, 0)),
      entry("CL_DEVICE_SEMAPHORE_TYPES_KHR", null, refused),
      entry("CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR", 1, details(0x2055)),
      entry("CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", 0),
    ];
    const recorded = readFileSync(
      new URL("../../capabilities/fixtures/clinfo-nvidia-and-pocl.txt", import.meta.url),
      "utf8",
    );
    const { compared, differences } = compareWithClinfo(
      { platform: { info: platform }, device: { info: device } },
      recorded,
    );
    expect(differences.filter((line) => !line.endsWith("no such entry"))).toEqual([]);
    // The invalid LUID is the one entry that is not compared.
    expect(compared - differences.length).toBe(platform.length + device.length - 1);
  });
});
