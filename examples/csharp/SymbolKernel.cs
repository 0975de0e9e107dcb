namespace Samples
{
    public abstract class SymbolKernel : KernelBase
    {
        #region Symbols

        public const int WIDTH = 32;
        public const int HEIGHT = WIDTH / 2;

        public const int MAX_STEPS = 200;
        public const double ESCAPE_RADIUS = 2.0;
        public static double ESCAPE_SQUARED = ESCAPE_RADIUS * ESCAPE_RADIUS;

        public const int DARTS = 1_000; // for each work-item
        public const int RINGS = 8;

        // Binomial weights, which add up to 16.
        public static readonly byte[] WEIGHTS = { 1, 4, 6, 4, 1 };

        #endregion
    }
}
