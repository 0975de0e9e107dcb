import { useDriver } from "@clplay/cl-core/testing/drivers";
import { describe, expect, test } from "vitest";
import { codeOf, folderWith, resultsOf, type Surroundings } from "./testing/kernels.ts";
import { runKernel } from "./testing/run.ts";

const { device } = useDriver("oclgrind");

function check(name: string, body: string, expected: number[], surroundings?: Surroundings) {
  test(name, () => expect(resultsOf(device, expected.length, body, surroundings)).toEqual(expected));
}

describe("constants", () => {
  check("may double 40 times with no explosion of macros", "o[0] = C40;", [2 ** 40], {
    symbols: `public const long C0 = 1${Array.from({ length: 40 }, (_, at) => `, C${at + 1} = C${at} + C${at}`).join("")};`,
  });
  check(
    "keep their type and refer to each other",
    "o[0] = HALF; o[1] = THIRD; o[2] = BIG * 4; o[3] = 10 - SUM; o[4] = ONE / 2;",
    [3, Math.fround(1 / 3), 2 ** 33, 2, 0.5],
    {
      symbols: `#region Symbols
      public const int HALF = SIZE / 2, SIZE = 7, SUM = SIZE + 1;
      public static float THIRD = 1f / 3; public const long BIG = 1u << 31; public const double ONE = 1;
      #endregion`,
    },
  );
  check(
    "match no part of a name, and yield to a local",
    "int SIZE_2 = 1; { int SIZE = SymbolKernel.SIZE + 1; o[0] = SIZE; } o[1] = SIZE + SIZE_2;",
    [8, 8],
    {
      symbols: "public const int SIZE = 7;",
    },
  );
  check(
    "convert as constants only if they are const",
    "uint u = (uint)n[0]; o[0] = u - FIXED; o[1] = u - LOOSE;",
    [2 ** 32 - 1, -1],
    {
      symbols: "public const int FIXED = 1; public static readonly int LOOSE = 1;",
    },
  );
  check(
    "may be computed by Math or a helper",
    "o[0] = ROOT; o[1] = RED; o[2] = Twice + Auto + scale;",
    [Math.SQRT2, 255 << 16, 2 * (255 << 16) + 7],
    {
      symbols: `public static double ROOT = Math.Sqrt(2); public static int RED = Shift(255); static int Shift(int c) => c << 16;
      public static int Twice => 2 * RED; public int Auto { get; } = 3; protected readonly int scale = 4;`,
    },
  );
  check("stay constant when a local of their name is assigned elsewhere", "o[0] = GAIN;", [2], {
    symbols: "public static int GAIN = 2; void Other() { int GAIN = 0; GAIN++; }",
  });
  check(
    "can be tables",
    "foreach (var w in W) o[0] += w; o[1] = W.Length; o[2] = At(B, 1) + At(n, 3); o[3] = FLAGS[n[1]] ? S[0] : 0;",
    [6.5, 3, 12, 9],
    {
      symbols: `const int K = 4; static int L = 9; public static readonly float[] W = { 1, 1.5f, K }; public static int[] B = new int[] { K, K + 1 };
      public static readonly bool[] FLAGS = [false, true]; public static readonly int[] S = new[] { L };
      public static int At(int[] values, int i) => values[i];`,
    },
  );
  check(
    "can be enums",
    "var m = (Mode)n[1]; o[0] = m == Mode.B ? (int)Mode.D : 0; m++; m |= Mode.C; o[1] = (int)m; o[2] = (int)~Mode.A; o[3] = Mode.D - m;",
    [9, 10, 255, 255],
    {
      members: "enum Mode : byte { A, B, C = B << 3, D }",
    },
  );
});

describe("helpers", () => {
  check(
    "take out and ref",
    "int a = 1; Split(n[4], out var q, out int rest); Split(9, out _, out a); Add(ref a, q); o[0] = a; o[1] = rest;",
    [12, 3],
    {
      symbols:
        "protected void Split(int x, out int q, out int r) { q = x / 10; r = x % 10; } protected static void Add(ref int a, int b) => a += b;",
    },
  );
  check(
    "take references into any address space",
    "double x = 5; Swap(ref x, ref o[0]); o[1] = 2; Swap(ref o[1], ref o[2]); o[3] = x;",
    [5, 0, 2, 0],
    {
      members:
        "void Swap(ref double a, ref double b) { var t = a; Set(out a, b); b = t; } void Set(out double a, double b) { a = b; }",
    },
  );
  check(
    "run from left to right",
    "int s = 1; o[0] = Next(ref s) - Next(ref s); o[1] = Pair(n[3], Clear(n)); o[s - 2] = Next(ref s);",
    [-2, 70, 8],
    {
      members: "int Next(ref int s) => s *= 2; int Clear(int[] a) => a[3] = 0; int Pair(int a, int b) => a * 10 + b;",
    },
  );
  check(
    "are overloaded as in C#",
    "byte b = 1; o[0] = F(b); o[1] = F(1u); o[2] = F(1f); o[3] = F(1UL); o[4] = G(1);",
    [1, 2, 3, 3, 6],
    {
      symbols: "protected int G(int x) => 5;",
      members:
        "int F(int x) => 1; int F(long x) => 2; int F(double x) => 3; int F(string x) => 4; int G(double x) => 6;",
    },
  );
  check("take default and named arguments", "int i = 1; o[0] = F(1); o[1] = F(c: i++, a: i++);", [123, 221], {
    members: "const int TWO = 2; int F(int a, int b = TWO, float c = 3) => a * 100 + b * 10 + (int)c;",
  });
  check("dispatch on the kernel's class", "o[0] = Template(); o[1] = this.Hidden();", [11 + 200 + 3000, 4000], {
    symbols: `protected int Template() => Shade() + Size + Hidden(); protected virtual int Shade() => 1;
      protected abstract int Size { get; } protected virtual int Hidden() => 3000;`,
    members:
      "protected override int Shade() => base.Shade() + 10; protected override int Size { get { return 200; } } protected new int Hidden() => 4000;",
  });
  check(
    "can be local functions that capture",
    `int total = 0, step = n[3]; const int K = 2; Twice(); o[0] = total;
    void Once(int i) { total += step * K + n[i]; }
    void Twice() { int step = 1; Once(step); Once(step); }`,
    [30],
  );
  check(
    "come through using static and aliases",
    "real x = Sqrt(16) + PI; o[0] = x; o[1] = Triple(M.Abs(-2));",
    [4 + Math.PI, 6],
    {
      above: "using static System.Math; using static Test.Tools; using M = System.Math; using real = System.Double;",
      members: "public static class Tools { public static int Triple(int x) => 3 * x; }",
    },
  );
  test("appear only if used, and need not be translatable otherwise", () => {
    const symbols =
      'public string Name = "x"; public const double UNUSED = 1; void Log() { throw new Exception(Name); }';
    expect(codeOf(folderWith("n[0] = 1;", { symbols }))).not.toMatch(/Name|UNUSED|Log/);
  });
});

describe("declared built-ins", () => {
  const symbols = `protected uint get_global_id(int d) { return ids[d]; } uint[] ids = new uint[3];
    protected static double sqrt(double x) => Math.Sqrt(x); protected static float floor(float x) { return 0; }
    protected int popcount(uint x) => System.Numerics.BitOperations.PopCount(x);
    protected int max(int a, int b) => throw new NotImplementedException();
    protected static double round(double x) => Math.Round(x); protected static int step(int a, int b) => a + b;
    protected const int CLK_GLOBAL_MEM_FENCE = 99; protected void barrier(int flags) { }`;
  check(
    "have the declared types",
    "o[0] = get_global_id(0) - 1; o[1] = sqrt(0.1f); o[2] = floor(2.5f); o[3] = popcount(7); o[4] = max(1, 2);",
    [2 ** 32 - 1, Math.sqrt(Math.fround(0.1)), 2, 3, 2],
    { symbols },
  );
  check("are helpers if their body means something else", "o[0] = round(r[3]); o[1] = step(3, 4);", [2, 7], {
    symbols,
  });
  check("may be generic, or return their argument", "o[0] = min(3, 2); o[1] = fabs(-1f);", [2, 1], {
    symbols: "protected T min<T>(T a, T b) => default; protected float fabs(float x) { return x; }",
  });
  test("use the driver's fence flags", () => {
    const code = codeOf(folderWith("barrier(CLK_GLOBAL_MEM_FENCE); o[0] = sqrt(r[0]);", { symbols }));
    expect(code).toContain("barrier(CLK_GLOBAL_MEM_FENCE);");
    expect(code).not.toMatch(/99|double sqrt/);
  });
});

describe("names", () => {
  check(
    "that OpenCL reserves are renamed",
    "int local = 1, half = 2, kernel = 3, local_ = 4, float4 = 5, M_PI = 6; o[0] = local + half * kernel + local_ * float4 + M_PI + global(constant);",
    [41],
    {
      members: "const int constant = 7; int global(int @private) => @private + 1;",
    },
  );
  check("may hide a built-in", "double fabs = Math.Abs(r[4]), rint = 1; o[0] = Math.Round(fabs) + rint;", [9]);
  check(
    "may be verbatim or not ASCII",
    String.raw`int @int = 1, größe = 2, große = 3, π = 4, \u0061b = 5; o[0] = @int + größe * große + π * ab;`,
    [27],
  );
  check(
    "of out variables do not collide",
    "while (Get(1, out var v) && o[0] == 0) o[0] = v; while (Get(2, out var v) && o[1] == 0) o[1] = v; if (n[0] > 0) { } else if (Get(3, out int v)) o[2] = v;",
    [1, 2, 3],
    {
      members: "bool Get(int x, out int v) { v = x; return true; }",
    },
  );
});

describe("statements", () => {
  check(
    "loops",
    "for (int i = 0, j = 5; i < j; i++, j--) { if (i == 1) continue; o[0] += j; } int k = 0; do k += 2; while (k < 5); for (;;) { if (++k > 8) break; } o[1] = k;",
    [8, 9],
  );
  check(
    "switch",
    `const int LOCAL = 2; for (int i = 0; i < 5; i++) switch (i) {
      case 0: case ONE: int t = 10; o[i] = t; break;
      case LOCAL or 3: t = 20; o[i] = t; continue;
      default: { o[i] = 30; break; } }`,
    [10, 10, 20, 20, 30],
    { members: "const int ONE = 1;" },
  );
  check("else binds to the nearest if", "if (n[1] > 0) if (n[0] > 0) o[0] = 1; else o[0] = 2;", [2]);
  check(
    "conditions draw no warnings",
    "bool b; if (b = n[1] > 0) o[0] = 1; if ((n[0] == 0)) o[1] = 1; if (!b == false && ON || n[0] > 1 && 1 < 2) o[2] = 1; Math.Abs(r[0]); _ = n[0];",
    [1, 1, 1],
    { members: "const bool ON = 1 > 0;" },
  );
  check(
    "an array may have a second name",
    "var target = n[1] > 0 ? o : r; target[0] = 1; target = r; o[1] = target[3];",
    [1, 2.5],
  );
  check(
    "directives may stand anywhere",
    `o[0] = 1
    #region within a statement
      #if FAST && !(SLOW || false)
        + 10
      #elif UNKNOWN
        not even C# "
      #else
        + 20
      #endif
    #endregion
    ; /*
    #if nothing
    */`,
    [11],
    { above: "#define FAST\n#undef SLOW\n" },
  );
});

test("partial classes, namespaces and an inherited Run", () => {
  const code = codeOf({
    "Kernel.cs":
      "using Shapes; namespace App { partial class Kernel : Base { protected override int Value() => A + Other.Limits.B; } }",
    "Kernel.More.cs": "namespace App; partial class Kernel { const int A = 1; }",
    "lib/Base.cs":
      "namespace Shapes; abstract class Base { protected abstract int Value(); public void Run(int[] o) => o[0] = Value(); }",
    "lib/Other.cs": "namespace Other; class Base { } static class Limits { public const int B = 20; }",
  });
  const output = new Int32Array(1);
  runKernel(device, code, [output]);
  expect([...output]).toEqual([21]);
});
