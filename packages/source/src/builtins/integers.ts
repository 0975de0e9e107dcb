import { RARE, SINCE_2 } from "./needs.ts";
import { type Builtin, each, functions } from "./table.ts";

const DOT_PRODUCT = { needs: "cl_khr_integer_dot_product", ...RARE };

const PACKED_DOTS = {
  uu: { result: "uint", bytes: "unsigned bytes" },
  ss: { result: "int", bytes: "signed bytes" },
  us: { result: "int", bytes: "unsigned bytes of a and signed bytes of b" },
  su: { result: "int", bytes: "signed bytes of a and unsigned bytes of b" },
};

export const integers: Builtin[] = [
  ...functions({
    "ugentype abs(gentype x)": "Absolute value of an integer, as an unsigned type. For floats, use fabs.",
    "ugentype abs_diff(gentype x, gentype y)": "The distance between two integers, without overflow.",
    "gentype add_sat(gentype x, gentype y)": "x + y, clamped to the type's range.",
    "gentype sub_sat(gentype x, gentype y)": "x − y, clamped to the type's range.",
    "gentype mad_sat(gentype a, gentype b, gentype c)": "a * b + c, clamped to the type's range.",
    "gentype hadd(gentype x, gentype y)": "The mean of two integers, rounded down, without overflow.",
    "gentype rhadd(gentype x, gentype y)": "The mean of two integers, rounded up, without overflow.",
    "gentype mul_hi(gentype x, gentype y)": "The upper half of the double-width product.",
    "gentype mad_hi(gentype a, gentype b, gentype c)": "mul_hi(a, b) + c.",
    "gentype mul24(gentype x, gentype y)": "Fast product of 32-bit integers whose values fit in 24 bits.",
    "gentype mad24(gentype a, gentype b, gentype c)": "mul24(a, b) + c.",
    "gentype clz(gentype x)": "Counts the zero bits above the highest 1.",
    "gentype popcount(gentype x)": "Counts the bits that are 1.",
    "gentype rotate(gentype x, gentype count)": "Rotates the bits of x to the left.",
    "int upsample(short high, ushort low)": "Joins two 8-, 16- or 32-bit integers into one of twice the width.",
  }),
  ...functions({ "gentype ctz(gentype x)": "Counts the zero bits below the lowest 1." }, SINCE_2),
  ...functions(
    {
      "gentype bit_reverse(gentype x)": "The bits of x in reverse order.",
      "gentype bitfield_insert(gentype base, gentype bits, uint offset, uint count)":
        "base, with count bits from offset up replaced by the lowest of bits.",
      "igentype bitfield_extract_signed(gentype base, uint offset, uint count)":
        "count bits of base from offset up, sign-extended.",
      "ugentype bitfield_extract_unsigned(gentype base, uint offset, uint count)":
        "count bits of base from offset up, zero-extended.",
    },
    { needs: "cl_khr_extended_bit_ops" },
  ),
  ...functions(
    { "int dot_acc_sat(char4 a, char4 b, int sum)": "Adds a dot product of bytes to sum, clamped to its range." },
    { ...DOT_PRODUCT, needs: `${DOT_PRODUCT.needs} with __opencl_c_integer_dot_product_input_4x8bit` },
  ),
  ...each(PACKED_DOTS, (signs, { result, bytes }) =>
    functions(
      {
        [`${result} dot_4x8packed_${signs}_${result}(uint a, uint b)`]: `Dot product of the four ${bytes}.`,
        [`${result} dot_acc_sat_4x8packed_${signs}_${result}(uint a, uint b, ${result} sum)`]: `Adds the dot product of the four ${bytes} to sum, clamped to its range.`,
      },
      DOT_PRODUCT,
    ),
  ),
];
