using System;
using System.Threading;

namespace Samples
{
    // Lets the kernels compile and run as plain C#: the host sets WorkItem, then calls Run.
    public abstract class KernelBase
    {
        public int[] WorkItem = new int[3];

        #region OpenCL built-ins

        protected int get_global_id(int dimension) => WorkItem[dimension];

        protected static float sqrt(float x) => MathF.Sqrt(x);

        protected static int atomic_inc(ref int counter) => Interlocked.Increment(ref counter) - 1;

        #endregion

        #region Helpers

        // Turns a flat index into a column and a row.
        protected static void Locate(int index, int width, out int column, out int row)
        {
            column = index % width;
            row = index / width;
        }

        // One step of a xorshift generator.
        protected static uint NextRandom(ref uint state)
        {
            state ^= state << 13;
            state ^= state >> 17;
            state ^= state << 5;
            return state;
        }

        // No kernel calls this, so it need not be translatable.
        public override string ToString() => $"{GetType().Name} at {WorkItem[0]}";

        #endregion
    }
}
