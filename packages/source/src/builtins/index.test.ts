import { expect, test } from "vitest";
import { builtins } from "./index.ts";

test("every entry has an identifier for a name and a sentence on one line", () => {
  const malformed = [...builtins.values()].filter(
    ({ name, summary }) => !/^[A-Za-z_]\w*$/.test(name) || !/^.{5,150}\.$/.test(summary),
  );
  expect(malformed).toEqual([]);
});

test("a family's members say what sets them apart", () => {
  expect(builtins.get("convert_uchar4_sat_rtp")).toEqual({
    name: "convert_uchar4_sat_rtp",
    kind: "function",
    signature: "uchar4 convert_uchar4_sat_rtp(gentype4 x)",
    summary: "Converts x to uchar4, rounding toward +∞, clamped to its range.",
    rare: true,
  });
  expect(builtins.get("vloada_half3").summary).toContain("p + 4 * offset");
  expect(builtins.get("convert_double2").needs).toBe("cl_khr_fp64");
});

test("everyday variants are not rare", () => {
  expect(["convert_uchar4_sat", "vstore_half", "__global"].filter((name) => builtins.get(name).rare)).toEqual([]);
});
