namespace Samples
{
    // Throws darts at a quarter of a round board, and counts the hits in each of its RINGS rings.
    public class Darts : SymbolKernel
    {
        public void Run(int[] hits)
        {
            uint state = (uint)get_global_id(0) * 2_654_435_761 + 1;
            for (int dart = 0; dart < DARTS; dart++)
            {
                float x = Coordinate(), y = Coordinate();
                int ring = (int)(sqrt(x * x + y * y) * RINGS);
                if (ring < RINGS) atomic_inc(ref hits[ring]);
            }

            // The middle of one of 256 cells between 0 and 1.
            float Coordinate() => ((NextRandom(ref state) >> 24) + 0.5f) / 256;
        }
    }
}
