const SYMBOLS = `namespace Generated;

public abstract class SymbolKernel : KernelBase
{
    #region Symbols
${Array.from({ length: 40 }, (_, at) => `    public const int SIZE_${at} = ${at ? `SIZE_${at - 1} + 8` : 8};`).join("\n")}
    public const float GAIN = 1.5f;
    public static double RADIUS = 6.371e6;
    public static readonly byte[] STEPS = { 1, 3, 9, 27 };
    #endregion
}
`;

const BASE = `using System;

namespace Generated;

public abstract class KernelBase
{
    protected int get_global_id(int dimension) => throw new NotSupportedException();

    protected static double sqrt(double x) => Math.Sqrt(x);

    protected static void Split(int index, int width, out int x, out int y)
    {
        x = index % width;
        y = index / width;
    }

    protected static uint Scramble(ref uint state) => state = state * 1_664_525 + 1_013_904_223;
}
`;

const RUNS = [
  (n: number) => `public void Run(float[] output, float[] input, float bias)
    {
        int i = get_global_id(0);
        // Scale, then limit.
        var scaled = input[i] * GAIN + bias * ${n}f;
        output[i] = MathF.Min(scaled, SIZE_${n % 40});
    }`,
  (n: number) => `public void Run(int[] image, int width,
                    double left, double top)
    {
        int i = get_global_id(0);
        Split(i, width, out int x, out var y);
        double dx = left + x * ${n}.5, dy = top + y;
        double distance = sqrt(dx * dx + dy * dy);
        image[i] = distance < RADIUS ? (int)(255 * distance / RADIUS) << 8 : 0;
    }`,
  (n: number) => `public void Run(uint[] output)
    {
        uint local = (uint)get_global_id(0) + ${n};
        for (int round = 0; round < SIZE_${n % 40}; round++)
        {
            output[get_global_id(0)] ^= Scramble(ref local) >> 4; /* The low bits repeat soon. */
        }
    }`,
  (n: number) => `public void Run(byte[] cells)
    {
        int i = get_global_id(0);
        switch (cells[i] & 3)
        {
            case 0: cells[i] += STEPS[i % STEPS.Length]; break;
            case 1: cells[i] = Fold(cells[i]); break;
            default: cells[i] = ${n % 256}; break;
        }
    }

    private static byte Fold(int value) => (byte)Math.Abs(value - ${n});`,
];

/** A folder with this many kernel files, no two alike, and the two classes that they share. */
export function kernelFolder(count: number): Record<string, string> {
  const files: Record<string, string> = { "SymbolKernel.cs": SYMBOLS, "KernelBase.cs": BASE };
  for (let n = 0; n < count; n++) {
    const kernel = `// Kernel number ${n}.\npublic class Kernel${n} : SymbolKernel\n{\n    ${RUNS[n % RUNS.length]?.(n)}\n}\n`;
    const text = `using System;\n\n${n % 3 ? `namespace Generated.Group${n % 7};\n\n${kernel}` : `namespace Generated\n{\n${kernel}}\n`}`;
    files[`Kernel${n}.cs`] = n % 5 ? text : `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  }
  return files;
}
