import { useDriver } from "@clplay/cl-core/testing/drivers";
import { describe, expect, test } from "vitest";
import { resultsOf } from "./testing/kernels.ts";

const { device } = useDriver("oclgrind");
const { fround, imul } = Math;
const [MAX, MIN] = [2 ** 31 - 1, -(2 ** 31)];

const VARIABLES = `int zero = n[0], one = n[1], minus = n[2], seven = n[3], count = n[4], max = n[5], min = n[6];
  byte b = (byte)n[7]; sbyte sb = (sbyte)n[7]; ushort us = (ushort)minus; uint u = (uint)seven; long l = max;
  double tenth = r[2], half = r[3], negative = r[4], huge = r[5], nan = r[6]; float f = (float)tenth; bool yes = one > 0;`;

function cases(table: [expression: string, expected: number][]) {
  test.each(table)("%s is %d", (expression, expected) => {
    expect(resultsOf(device, 1, `${VARIABLES} o[0] = ${expression};`)).toEqual([expected]);
  });
}

describe("promotion", () =>
  cases([
    ["minus + u", 6],
    ["minus * u", -7],
    ["minus < u ? 1 : 0", 1],
    ["u - 8", 2 ** 32 - 1],
    ["u + -8", -1],
    ["-u", -7],
    ["sb + u", -49],
    ["b + b", 400],
    ["~b", ~200],
    ["us * us", imul(65535, 65535)],
    ["l + one", MAX + 1],
    ["f * seven", fround(fround(0.1) * 7)],
    ["f * 1.5", fround(0.1) * 1.5],
    ["f + 16777217", fround(fround(0.1) + fround(16777217))],
    ["yes ? minus : 1.5f", -1],
    ["(yes ? minus : 2L) * max * 2", -2 * MAX],
    ["'a' + one", 98],
    ["b == 300 ? 1 : 2", 2],
  ]));

describe("literals", () =>
  cases([
    ["3000000000 + u * 200000000", 4.4e9 % 2 ** 32],
    ["0xFFFFFFFF + minus", 2 ** 32 - 2],
    ["1_000_000L * 1_000_000", 1e12],
    ["0b1010_0101", 0b10100101],
    ["010", 10],
    ["1UL << 63", 2 ** 63],
    ["-2147483648 - one", MAX],
    ["-9223372036854775808", -(2 ** 63)],
    ["0.1f", fround(0.1)],
    ["1f / 4 + 1d / 8 + .5 + 1e1", 10.875],
    ["1_0.2_5e0_1f", 102.5],
    [String.raw`'\n' + '\u0100' + '\'' + '\x41' + 'é'`, 10 + 256 + 39 + 65 + 233],
    ["sizeof(long) + default(int)", 8],
  ]));

describe("integer operators", () =>
  cases([
    ["max + one", MIN],
    ["max * seven", imul(MAX, 7)],
    ["-min", MIN],
    ["unchecked(int.MaxValue + 1)", MIN],
    ["one << count", 2],
    ["1 << 33", 2],
    ["1L << count", 2 ** 33],
    ["b << count", 400],
    ["min >> minus", -1],
    ["minus >>> 28", 15],
    ["sb >>> 28", 15],
    ["-seven / 2 * 10 + -seven % 2", -31],
    ["seven & 3 | one << 2 + 1 ^ 2", (7 & 3) | ((1 << 3) ^ 2)],
    ["- -seven - -one", 8],
  ]));

describe("casts and compound assignment", () =>
  cases([
    ["(byte)max", 255],
    ["(uint)minus", 2 ** 32 - 1],
    ["(long)(uint)minus", 2 ** 32 - 1],
    ["(int)negative", -7],
    ["(int)huge", MAX],
    ["(uint)negative", 0],
    ["(float)r[7]", fround(16777217)],
    ["b += 100", 300 & 255],
    ["b <<= 9", 0],
    ["sb >>>= 28", 15],
    ["us *= us", 1],
    ["max += one", MIN],
    ["half %= 2", 0.5],
    ["negative % 2", -7.5 % 2],
    ["f++ + f", fround(fround(0.1) + fround(fround(0.1) + 1))],
    ["max++ - max", -1],
  ]));

describe("what the grammar groups wrongly", () =>
  cases([
    ["(seven) - one * count", -26],
    ["count * (seven) + one", 232],
    ["(seven) * count + ((seven) & one)", 232],
    ["(n[3]) - one", 6],
    ["Math.Abs(seven * minus)", 7],
    ["one < seven >> one ? 1 : 2", 1],
    ["seven is 1 or 7 && yes ? 1 : 2", 1],
  ]));

describe("Math and MathF", () => {
  cases([
    ["Math.Round(half)", 2],
    ["Math.Round(half, MidpointRounding.AwayFromZero)", 3],
    ["Math.Abs(minus) - 2", -1],
    ["Math.Abs(sb)", 56],
    ["Math.Min(minus, u)", -1],
    ["Math.Max(b, seven) + Math.Max(b, (byte)1)", 400],
    ["Math.Max(f, seven)", 7],
    ["Math.Max(nan, one)", NaN],
    ["Math.Min(one, nan)", NaN],
    ["Math.Min(r[0], r[1])", -0],
    ["Math.Max(r[1], r[0])", 0],
    ["Math.Sign(negative) / 2", 0],
    ["Math.Sign(min)", -1],
    ["Math.Clamp(nan, 0, 1)", NaN],
    ["Math.Clamp(count, min: 0, max: seven)", 7],
    ["Math.Log(half, one)", NaN],
    ["Math.Sqrt(f)", Math.sqrt(fround(0.1))],
    ["MathF.Sqrt(f)", fround(Math.sqrt(fround(0.1)))],
    ["System.Math.Truncate(negative) + Math.Floor(half) + Math.Ceiling(half)", -2],
    ["Math.IEEERemainder(seven, 4)", -1],
    ["Math.ScaleB(half, 2) + Math.ILogB(half) + Math.CopySign(one, negative)", 10],
    ["Math.MaxMagnitude(negative, half) + Math.MinMagnitude(negative, half)", -5],
    ["Math.BitIncrement(one) - MathF.BitDecrement(one)", 2 ** -52 + 2 ** -24],
    ["Math.FusedMultiplyAdd(tenth, 10, -1)", 2 ** -54],
    ["double.IsNaN(nan) && !float.IsInfinity(f) && double.IsFinite(huge) ? 1 : 0", 1],
    ["BitConverter.SingleToInt32Bits(one)", 0x3f800000],
    ["Math.PI + Math.E + Math.Tau", Math.PI + Math.E + 2 * Math.PI],
    ["MathF.PI", fround(Math.PI)],
    ["float.Epsilon", 2 ** -149],
    ["double.MinValue", -Number.MAX_VALUE],
    ["float.NegativeInfinity", -Infinity],
    ["uint.MaxValue + (long)Int16.MinValue", 2 ** 32 - 1 - 2 ** 15],
  ]);

  const SMOOTH = "Acos Asin Asinh Atan Atanh Cbrt Cos Cosh Exp Log Log2 Log10 Sin Sinh Tan Tanh".split(" ");
  test.each([
    ...SMOOTH.map((name) => [name, [0.25], Math[name.toLowerCase()](0.25)]),
    ["Acosh", [2], Math.acosh(2)],
    ["Atan2", [1, 2], Math.atan2(1, 2)],
    ["Pow", [2, 0.25], 2 ** 0.25],
    ["Log", [8, 2], 3],
  ])("%s(%j) computes in double, or with MathF in float", (name, args, expected) => {
    const list = args.map((value) => `${value}f`).join();
    const [wide, narrow] = resultsOf(device, 2, `o[0] = Math.${name}(${list}); o[1] = MathF.${name}(${list});`);
    expect(wide).toBeCloseTo(expected, 13);
    expect(narrow).toBeCloseTo(expected, 5);
    expect(narrow).toBe(fround(narrow));
  });
});

describe("built-ins that the folder does not declare", () =>
  cases([
    ["get_global_id(0) - 1", -1],
    ["get_global_size(0) - 2", -1],
    ["sqrt(seven)", Math.sqrt(7)],
    ["pow(f, 2)", fround(fround(0.1) ** 2)],
    ["fmax(f, tenth)", fround(0.1)],
    ["min(minus, u)", -1],
    ["clamp(half, 0, 1)", 1],
    ["abs(minus) - 2", -1],
    ["abs(negative)", 7.5],
    ["clz(b)", 0],
    ["rotate(u, 31)", 2 ** 31 + 3],
    ["select(1.0, 2.0, yes)", 2],
    ["isnan(nan) ? 1 : 0", 1],
    ["modf(half, out var whole) + whole * 10", 20.5],
    ["convert_uchar_sat(max) + as_uint(minus)", 254],
    ["M_PI_F", fround(Math.PI)],
  ]));

describe("order of evaluation", () =>
  cases([
    ["seven++ * 10 + seven++", 78],
    ["seven + (seven = 1)", 8],
    ["seven = seven++", 7],
    ["seven += seven++ + seven", 22],
    ["(n[one] = one++ + 5) + n[1] * 10", 66],
    ["(r[one++ + 2] %= 2) + one", 2.5],
    ["n[3] + atomic_add(ref n[3], 10) * 100 + n[3] * 10000", 170707],
    ["Math.Max(val2: seven++, val1: seven * 2)", 16],
    ["seven++ switch { 7 when seven > 8 => 1, > 5 and not 8 => 2, _ => 3 }", 2],
  ]));
