import { expect, test } from "vitest";
import { queryNamed } from "../../capabilities/table/index.ts";
import { addressOf } from "../api.ts";
import { decode } from "./decode.ts";

const longs = (...values) => Buffer.from(BigUint64Array.from(values, BigInt).buffer);
const ints = (...values) => Buffer.from(Uint32Array.from(values).buffer);
const decoded = (name, ...parts) => decode(Buffer.concat(parts), queryNamed(name).type);
const detailValues = (...args) => decoded(...args).details.map(({ value }) => value);

test("an integer becomes text where a number would round it", () => {
  expect(decoded("CL_DEVICE_GLOBAL_MEM_SIZE", longs(2n ** 53n - 1n)).value).toBe(9007199254740991);
  expect(decoded("CL_DEVICE_GLOBAL_MEM_SIZE", longs(2n ** 64n - 1n)).value).toBe("18446744073709551615");
});

test("a narrower integer is read, and a missing value is an error", () => {
  expect(decoded("CL_DEVICE_PAGE_SIZE_QCOM", ints(4096))).toEqual({ value: 4096 });
  expect(decoded("CL_DEVICE_PAGE_SIZE_QCOM")).toEqual({ value: null, error: "The answer is too short (0 bytes)" });
  expect(decoded("CL_DEVICE_PCI_BUS_INFO_KHR", ints(0, 1)).error).toBe("The answer is too short (8 bytes)");
});

test("zero ends a list of partition types, and is an item of a list of SVM types", () => {
  expect(detailValues("CL_DEVICE_PARTITION_PROPERTIES", longs(0x1086, 0))).toEqual([0x1086]);
  expect(decoded("CL_DEVICE_PARTITION_PROPERTIES", longs(0))).toEqual({ value: 0 });
  expect(detailValues("CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR", longs(0, 3))).toEqual([0, 3]);
});

test("a UUID has its usual form", () => {
  const bytes = Buffer.from("00112233445566778899aabbccddeeff", "hex");
  expect(decoded("CL_DEVICE_UUID_KHR", bytes).value).toBe("00112233-4455-6677-8899-AABBCCDDEEFF");
});

test("pointers to text are followed", () => {
  const text = Buffer.alloc(32);
  text.write("OpenCL.std");
  expect(detailValues("CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS", longs(addressOf(text)))).toEqual([
    text.toString("utf8", 0, 10),
  ]);
});

test("vendors' structures are read with their padding", () => {
  expect(detailValues("CL_DEVICE_TOPOLOGY_AMD", ints(1), Buffer.alloc(17), Buffer.from([0xc3, 2, 1]))).toEqual([
    1, 0xc3, 2, 1,
  ]);
  const family = (name, count) => [longs(3, 0x100), ints(count), Buffer.from(name.padEnd(68, "\0"))];
  const { value, details } = decoded(
    "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL",
    ...family("ccs", 4),
    ...family("bcs", 1),
  );
  expect(value).toBe(2);
  expect(details.slice(4)).toEqual([
    { name: "Queue family 1", detail: "Name", value: "bcs" },
    { name: "Queue family 1", detail: "Count", value: 1 },
    { name: "Queue family 1", detail: "Properties", value: 3 },
    { name: "Queue family 1", detail: "Capabilities", value: 0x100 },
  ]);
});
