import { expect, test } from "vitest";
import { folderWith } from "./testing/kernels.ts";
import { translator } from "./testing/translator.ts";

function errorsOf(files: Record<string, string>) {
  const [kernel] = translator.translate(files).kernels;
  expect(kernel?.code).toBeUndefined();
  return kernel?.diagnostics ?? [];
}

// The error must start at the mark.
test.each([
  ["var a = ‸new float[4]; a[0] = 1;", /new array `new float\[4\]`/],
  ["Random g = ‸new Random();", /new object `new Random\(\)`/],
  ["float[] a = ‸{ 1, 2 };", /new array/],
  ['string s = ‸"x";', /string `"x"`/],
  ['printf(‸$"{n[0]}");', /string/],
  ['‸Console.WriteLine("x");', /Console.WriteLine/],
  ["‸throw new Exception();", /Exception handling.*throw/],
  ["‸try { } catch { }", /Exception handling.*try/],
  ["o[0] = ‸checked(n[0] + 1);", /checked/],
  ["‸checked { }", /checked/],
  ["o[0] = ‸MISSING;", /^Unknown name `MISSING`$/],
  ["o[0] = ‸missing(1);", /Unknown function `missing`/],
  ["o[0] = ‸SymbolKernel.MISSING;", /Unknown name `SymbolKernel.MISSING`/],
  ["o[0] = ‸n.Length;", /n.Length.*Pass the length/],
  ["foreach (var x in ‸n) { }", /foreach over `n`/],
  ["‸decimal d = 1;", /type `decimal`/],
  ["var d = ‸1.5m;", /decimal/],
  ["‸int? maybe = 1;", /type `int\?`/],
  ["‸int[,] grid;", /flat array/],
  ["Func<int, int> f = ‸x => x;", /lambda/],
  ["‸(n[0], n[1]) = (n[1], n[0]);", /tuple/],
  ["‸goto end;", /goto/],
  ["o[0] = n[‸^1];", /\^/],
  ["o[0] = ‸Math.Round(r[0], 2);", /Math.Round.*\(double, int\)/],
  ["o[0] = ‸MathF.Sin(r[0]);", /MathF.Sin.*\(double\)/],
  ["float f = ‸1.5;", /double, which does not convert to float/],
  ["if (‸n[0]) { }", /int, which does not convert to bool/],
  ["o[0] = ‸(ulong)n[0] + n[1];", /no operator \+ for ulong and int/],
  ["o[0] = ‸n[0] switch { 1 => 2 };", /throws an exception when nothing matches/],
  ["switch (n[0]) { ‸case 1: o[0] = 1; default: break; }", /runs into the next/],
  ["switch (n[0]) { case ‸> 1: break; }", /case `> 1`/],
  ["int x = 0; ‸atomic_inc(ref x);", /element of an array/],
  ["int F(int x) => x > 0 ? ‸F(x - 1) : 0; o[0] = F(3);", /recursive call of `F`/],
  ["\n‸#if DEBUG\no[0] = 1;\n#endif", /depends on DEBUG.*#undef DEBUG/],
  ["\n‸#error stop", /#error stop/],
  ["o[0] = 1‸", /Syntax error/],
])("%s", (marked, message) => {
  const lines = marked.slice(0, marked.indexOf("‸")).split("\n");
  const [error, ...others] = errorsOf(folderWith(marked.replace("‸", "")));
  expect(`${error?.message}${error?.hint ? ` ${error.hint}` : ""}`).toMatch(message);
  const place = { file: "Test.cs", line: 1 + lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  expect([error, others]).toMatchObject([{ severity: "error", ...place }, []]);
});

test.each([
  ["public static int X = Y + 1; static int Y = 2;", /depends on `Y`, which C# may initialise after it/],
  ["public static int X = F(); static int F() => Y; static int Y = 2;", /depends on `Y`/],
  ["public const int X = Y, Y = X;", /depends on itself/],
  ["public static int X = 1; void Reset() { X = 2; }", /not a constant: SymbolKernel.cs:2/],
  ["public static readonly int X = 1; static SymbolKernel() { SymbolKernel.X++; }", /not a constant/],
  ["public static int X = 1; void F() { { int X = 0; } G(out X); }", /not a constant/],
  ["public static int X => T[0]; static int[] T = { 1 }; void F() { T[0] = 2; }", /`T` is not a constant/],
  ["public static int X => T[0]; static int[] T = { 1 }; void F() { Array.Fill(T, 2); }", /`T` is not a constant/],
  ["public static int X => T[0]; static int[] T = new int[4];", /new int\[4\]/],
  ["public static int X => F(T); static int[] T = { 1 }; static int F(int[] t) => t[0]++;", /lies in a table/],
  ["public static int X;", /no initial value/],
  ["public int X = 1;", /can differ between objects/],
  ["public static int X = get_global_id(0);", /work-item/],
  ["public int X => A(); int A() => B(); int B() => A();", /recursive call of `A`/],
  ["public int X => F(1); int F<T>(T x) => 1; int F(long x) => 2;", /`<T>` in the signature/],
  ["public int X => F(1); int F(params int[] x) => 1;", /params/],
  ["public int X => F(1); int F(decimal x) => 1; int F(double x) => 2;", /decimal/],
  ["#if FAST\npublic const int X = 1;\n#else\npublic const int X = 2;\n#endif", /depends on FAST/],
  ["public const int X = 1; void F() { int = ; }", /Syntax error/],
])("a use of X in %s", (symbols, message) => {
  expect(errorsOf(folderWith("o[0] = X;", { symbols })).map((error) => error.message)).toEqual([
    expect.stringMatching(message),
  ]);
});

test("an unknown constant in a folder with no symbol class says so", () => {
  const [error] = errorsOf({ "K.cs": "class K : SymbolKernel { public void Run(int[] o) { o[0] = ALPHA; } }" });
  expect(error?.message).toBe("Unknown name `ALPHA`, and the folder has no symbol class (SymbolKernel.cs)");
});

test("a field that top-level statements assign is no constant", () => {
  const files = {
    ...folderWith("o[0] = X;", { symbols: "public static int X = 1;" }),
    "Main.cs": "SymbolKernel.X = 2;",
  };
  expect(errorsOf(files)[0]?.message).toMatch(/Main.cs:1 can change it/);
});

test("a missing brace is named", () => {
  const [error] = errorsOf({
    "K.cs": "class K\n{\n  public void Run(int[] o)\n  {\n    if (o[0] > 0) {\n      o[0] = 1;\n  }\n}",
  });
  expect(error?.message).toMatch(/is not closed|`}` is missing/);
});

test("each faulty statement is reported, once", () => {
  const errors = errorsOf(folderWith("var a = A;\no[0] = a;\nif (n[0] > 0) o[1] = B;"));
  expect(errors.map(({ line }) => line)).toEqual([2, 4]);
});

test("code that is nested too deeply is an error, not a crash", () => {
  const [error] = errorsOf(folderWith(`o[0] = ${"(".repeat(20_000)}1${")".repeat(20_000)};`));
  expect(error?.message).toMatch(/nested too deeply/);
});
