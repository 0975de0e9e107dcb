import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compareSections, describeReport, filterSections, parseReport, reportTitle, searchReports } from "./index.ts";
import { queries, queryNamed } from "./table/index.ts";

const entry = (name, value, rest = {}) => ({
  name,
  extension: "",
  enumvalue: queryNamed(name).enumvalue,
  value,
  ...rest,
});
const detail = (name, value, part = null) => ({ name, detail: part, value });
const reportOf = (device, platform = {}) => ({
  platform: { extensions: [], info: [], ...platform },
  device: { extensions: [], info: [], imageformats: [], ...device },
  environment: {},
});
const sectionsOf = (...info) => describeReport(reportOf({ info }));
const rowsIn = (sections) => sections.flatMap(({ rows }) => rows);
const rowOf = (...args) => rowsIn(sectionsOf(entry(...args)))[0];

describe("describeReport", () => {
  test.each([
    ["CL_DEVICE_TYPE", 5, "CL_DEVICE_TYPE_DEFAULT, CL_DEVICE_TYPE_GPU"],
    ["CL_DEVICE_SINGLE_FP_CONFIG", "9223372036854775809", "CL_FP_DENORM, 0x8000000000000000"],
    ["CL_DEVICE_QUEUE_PROPERTIES", 2 ** 31, "CL_QUEUE_THREAD_LOCAL_EXEC_ENABLE_INTEL"],
    ["CL_DEVICE_SVM_CAPABILITIES", 0, "none"],
    ["CL_DEVICE_LOCAL_MEM_TYPE", 2, "CL_GLOBAL"],
    ["CL_DEVICE_LOCAL_MEM_TYPE", 77, "0x4D"],
    ["CL_DEVICE_LOCAL_MEM_SIZE", 49152, "48 KiB (49152 bytes)"],
    ["CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE", 128, "128 bytes"],
    ["CL_DEVICE_GLOBAL_MEM_SIZE", "9007199254740993", "8388608 GiB (9007199254740993 bytes)"],
    ["CL_DEVICE_GLOBAL_FREE_MEMORY_AMD", [1024], "1 MiB (1048576 bytes)"],
    ["CL_DEVICE_MAX_WORK_ITEM_SIZES", [1024, 1024, 64], "1024 × 1024 × 64"],
    ["CL_DEVICE_NUMERIC_VERSION", 0xc01002, "3.1.2"],
    ["CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM", 0x10005, "0, 2, 16"],
    ["CL_DEVICE_IMAGE_SUPPORT", 1, "yes"],
    ["CL_DEVICE_IMAGE_SUPPORT", false, "no"],
    ["CL_DRIVER_VERSION", "0580 ", "0580"],
    ["CL_DEVICE_BUILT_IN_KERNELS", "", "none"],
    ["CL_DEVICE_PARTITION_PROPERTIES", 0, "none"],
  ])("%s of %j reads %s", (name, value, text) => {
    expect(rowOf(name, value).text).toBe(text);
  });

  test("lists and structures have details", () => {
    expect(rowOf("CL_DEVICE_BUILT_IN_KERNELS", "a;b;")).toMatchObject({ text: "2 entries", details: ["a", "b"] });
    expect(rowOf("CL_DEVICE_OPENCL_C_ALL_VERSIONS", 1, { details: [detail("OpenCL C", 0x402000)] })).toMatchObject({
      text: "1 entry",
      details: ["OpenCL C 1.2.0"],
      needs: "OpenCL 3.0",
    });
    const handles = { extension: "cl_khr_external_memory", details: [detail("Handle type", 0x2060)] };
    expect(rowOf("CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", 1, handles)).toMatchObject({
      details: ["CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR"],
      needs: "cl_khr_external_memory",
    });
    const family = [detail("Queue family 0", "ccs", "Name"), detail("Queue family 0", 0, "Capabilities")];
    expect(rowOf("CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL", 1, { details: family })).toMatchObject({
      text: "1 entry",
      details: ["Queue family 0, Name: ccs", "Queue family 0, Capabilities: CL_QUEUE_DEFAULT_CAPABILITIES_INTEL"],
    });
  });

  test("a failed query shows its status, even a list of extensions", () => {
    const failure = { text: "CL_INVALID_VALUE (-30)", failed: true };
    expect(rowOf("CL_DEVICE_EXTENSIONS", null, { error: failure.text })).toMatchObject(failure);
    expect(rowOf("CL_DEVICE_EXTENSIONS", "cl_khr_fp64")).toBeUndefined();
  });

  test("properties come first, then unknown ones, extensions and image formats", () => {
    const sections = describeReport(
      reportOf({
        info: [
          { name: "?", extension: "cl_acme_fan", enumvalue: 0x7001, value: 1, details: [detail("rpm", 900)] },
          entry("CL_DEVICE_LOCAL_MEM_SIZE", 1),
          entry("CL_DEVICE_NAME", "GPU"),
        ],
        extensions: [
          { name: "cl_khr_icd", version: 0x800000 },
          { name: "cl_acme_fan", version: 0 },
        ],
        imageformats: [
          { type: 0x10f1, channelorder: 0x10b5, channeltype: 0x10de, flags: 6 },
          { type: 0x10f1, channelorder: 0x4133, channeltype: 0x10d2, flags: 0x1001 },
        ],
        imageformaterrors: [{ type: 0x10f2, flags: 2, error: "CL_INVALID_VALUE (-30)" }],
      }),
    );
    expect(sections.map(({ title, rows }) => [title, ...rows.map(({ label, text }) => `${label} = ${text}`)])).toEqual([
      ["Device", "Name = GPU"],
      ["Memory", "Local memory = 1 byte"],
      ["Other properties", "? = 1 entry"],
      ["Device extensions", "cl_acme_fan = supported", "cl_khr_icd = 2.0.0"],
      [
        "Image formats: 2D",
        "2D RGBA FLOAT = read-only, write-only",
        "2D 0x4133 UNORM_INT8 = read-write, read and write in one kernel",
      ],
      ["Image formats: 3D", "3D, write-only = CL_INVALID_VALUE (-30)"],
    ]);
    expect(sections[2].rows[0]).toMatchObject({ details: ["rpm: 900"], needs: "cl_acme_fan" });
  });

  test("any report that parses is described, with unique keys", () => {
    const scalar = fc.oneof(
      fc.integer(),
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      fc.string(),
      fc.boolean(),
    );
    const value = fc.oneof(scalar, fc.array(scalar), fc.constant(null));
    const details = fc.array(fc.record({ name: fc.string(), detail: fc.option(fc.string()), value }), { maxLength: 2 });
    const enumvalue = fc.constantFrom(-1, ...queries.map((query) => query.enumvalue));
    const number = fc.integer({ min: -2, max: 2 });
    const subject = fc.record({
      info: fc.array(fc.record({ name: fc.string(), extension: fc.string(), enumvalue, value, details }), {
        size: "medium",
      }),
      extensions: fc.array(fc.record({ name: fc.constantFrom("a", "b"), version: number })),
      imageformats: fc.array(fc.record({ type: number, channelorder: number, channeltype: number, flags: number })),
    });
    fc.assert(
      fc.property(subject, subject, (device, platform) => {
        const report = parseReport(JSON.stringify(reportOf(device, platform)), "report.json");
        const keys = rowsIn(describeReport(report)).map(({ key }) => key);
        expect(new Set(keys).size).toBe(keys.length);
      }),
    );
  });
});

describe("filterSections", () => {
  const sections = sectionsOf(
    entry("CL_DEVICE_LOCAL_MEM_SIZE", 49152),
    entry("CL_DEVICE_GLOBAL_MEM_SIZE", 1),
    entry("CL_DEVICE_UUID", "AB"),
    entry("CL_DEVICE_OPENCL_C_FEATURES", 1, { details: [detail("__opencl_c_fp64", 0xc00000)] }),
  );

  test.each([
    ["size_LOCAL mem", "CL_DEVICE_LOCAL_MEM_SIZE"],
    ["memory global", "CL_DEVICE_GLOBAL_MEM_SIZE"],
    ["48 kib", "CL_DEVICE_LOCAL_MEM_SIZE"],
    ["fp64", "CL_DEVICE_OPENCL_C_FEATURES"],
    ["CL_DEVICE_UUID_KHR", "CL_DEVICE_UUID"],
  ])("%s finds %s alone", (search, name) => {
    expect(filterSections(sections, search)).toMatchObject([{ rows: [{ name }] }]);
  });

  test("a blank search keeps all, and one that misses a word keeps nothing", () => {
    expect(filterSections(sections, " ")).toEqual(sections);
    expect(filterSections(sections, "local (.*")).toEqual([]);
  });
});

describe("searchReports", () => {
  const info = [
    entry("CL_DEVICE_NAME", "Small"),
    entry("CL_DEVICE_MAX_WORK_GROUP_SIZE", 64),
    entry("CL_DEVICE_DOUBLE_FP_CONFIG", 0),
  ];
  const small = reportOf({ info });
  const large = reportOf({ info, extensions: [{ name: "cl_khr_fp64", version: 0 }] });
  const lack = (name) => `Small does not list the extension ${name}.`;

  test.each([
    ["workgroup", [small], ["CL_DEVICE_MAX_WORK_GROUP_SIZE"], []],
    ["Work-Group size", [small], ["CL_DEVICE_MAX_WORK_GROUP_SIZE"], []],
    ["fp64", [small], ["CL_DEVICE_DOUBLE_FP_CONFIG"], [lack("cl_khr_fp64")]],
    ["fp64", [large], ["CL_DEVICE_DOUBLE_FP_CONFIG", "cl_khr_fp64"], []],
    ["fp64", [large, small], ["cl_khr_fp64"], ["The second report does not list the extension cl_khr_fp64."]],
    ["cl_khr_gl_sharing", [small], [], [lack("cl_khr_gl_sharing")]],
    ["", [small, small], [], ["The two reports are the same."]],
    ["group", [small, large], [], ['The two reports are the same in all that has "group".']],
    ["zebra", [small, large], [], ['No property, extension or image format has "zebra".']],
  ])("answers %j (%#)", (search, reports, names, expected) => {
    const { sections, notes } = searchReports(reports, search, true);
    expect([rowsIn(sections).map(({ name }) => name), notes]).toEqual([names, expected]);
  });
});

describe("compareSections", () => {
  const differences = (a, b) => rowsIn(compareSections(a, b)).map(({ name, differs }) => [name, differs]);

  test("keeps the rows of both sides in order, and marks what differs", () => {
    const left = sectionsOf(
      entry("CL_DEVICE_NAME", "a"),
      entry("CL_DEVICE_VENDOR", "v"),
      entry("CL_DEVICE_PIPE_SUPPORT", 1),
    );
    const right = sectionsOf(
      entry("CL_DEVICE_NAME", "b"),
      entry("CL_DEVICE_TYPE", 4),
      entry("CL_DEVICE_VENDOR", "v"),
      entry("CL_DEVICE_IMAGE_SUPPORT", 1),
    );
    expect(compareSections(left, right)).toMatchObject([
      {
        title: "Device",
        rows: [
          { name: "CL_DEVICE_NAME", left: { text: "a" }, right: { text: "b" }, differs: true },
          { name: "CL_DEVICE_TYPE", left: undefined, differs: true },
          { name: "CL_DEVICE_VENDOR", differs: false },
        ],
      },
      { title: "Pipes", rows: [{ right: undefined, differs: true }] },
      { title: "Images", rows: [{ left: undefined, differs: true }] },
    ]);
  });

  test("sees one byte in 2^53, and a changed item of a list but not a changed order", () => {
    const device = (size, kernels) =>
      sectionsOf(entry("CL_DEVICE_BUILT_IN_KERNELS", kernels), entry("CL_DEVICE_GLOBAL_MEM_SIZE", size));
    const base = device("9007199254740992", "a;b");
    expect(differences(base, device("9007199254740993", "b;a"))).toEqual([
      ["CL_DEVICE_BUILT_IN_KERNELS", false],
      ["CL_DEVICE_GLOBAL_MEM_SIZE", true],
    ]);
    expect(differences(base, device("9007199254740992", "a;c"))[0]).toEqual(["CL_DEVICE_BUILT_IN_KERNELS", true]);
  });

  test("pairs a query with its other name", () => {
    const [older, newer] = ["CL_DEVICE_UUID_KHR", "CL_DEVICE_UUID"].map((name) => sectionsOf(entry(name, "AB")));
    expect(differences(older, newer)).toEqual([["CL_DEVICE_UUID_KHR", false]]);
  });

  test("an extension's version differs only where both sides give one", () => {
    const icd = (version) => describeReport(reportOf({ extensions: [{ name: "cl_khr_icd", version }] }));
    expect(differences(icd(0), icd(0x400000))).toEqual([["cl_khr_icd", false]]);
    expect(differences(icd(0x800000), icd(0x400000))).toEqual([["cl_khr_icd", true]]);
  });
});

describe("parseReport", () => {
  test("reads OpenCLCapsViewer's layout, and keeps the fields that it does not know", () => {
    const half = entry("CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF", 0);
    const pci = entry("CL_DEVICE_PCI_BUS_INFO_KHR", null, { details: [detail("pci_bus", 1)] });
    const saved = {
      ...reportOf(
        { info: [entry("CL_DEVICE_NAME", "GPU"), pci, half, half], opencl: { versionmajor: 3, versionminor: 0 } },
        { info: [entry("CL_PLATFORM_NAME", "Acme ")] },
      ),
      environment: {
        name: "windows",
        version: "10",
        architecture: "x86_64",
        type: 0,
        submitter: "",
        reportversion: "1.0",
      },
    };
    const report = parseReport(JSON.stringify(saved), "saved.json");
    expect(report).toEqual(saved);
    expect(reportTitle(report)).toBe("GPU (Acme)");
    expect(rowsIn(describeReport(report)).map(({ text }) => text)).toEqual(["Acme", "GPU", "1 field", "0"]);
  });

  test.each([
    ["{", "a.json is not JSON."],
    ["null", "a.json is not a device report."],
    ['{ "version": 1, "device": {} }', "a.json is not a device report."],
    [JSON.stringify(reportOf({ info: [entry("CL_DEVICE_NAME", "", { enumvalue: "x" })] })), "device.info[0].enumvalue"],
  ])("refuses %s", (text, message) => {
    expect(() => parseReport(text, "a.json")).toThrow(message);
  });
});
