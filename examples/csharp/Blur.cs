using System;

namespace Samples;

// Smooths a signal with five weights. The samples at the ends repeat.
public class Blur : SymbolKernel
{
    public void Run(byte[] smooth,
                    byte[] signal,
                    int count)
    {
        int index = get_global_id(0);
        if (index >= count) return;

        float sum = 0;
        for (int tap = 0; tap < WEIGHTS.Length; tap++)
        {
            sum += WEIGHTS[tap] * signal[Math.Clamp(index + tap - 2, 0, count - 1)];
        }
        smooth[index] = (byte)MathF.Round(sum / 16); // a half goes to the even side
    }
}
