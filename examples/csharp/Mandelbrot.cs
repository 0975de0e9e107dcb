namespace Samples
{
    // Counts the steps that each point takes to escape. Run it on WIDTH * HEIGHT work-items.
    public class Mandelbrot : SymbolKernel
    {
        public void Run(int[] steps)
        {
            int index = get_global_id(0);
            if (index >= WIDTH * HEIGHT) return;
            Locate(index, WIDTH, out int column, out int row);

            // The picture spans -2 to 1 and -1 to 1.
            var real = 3.0 * column / WIDTH - 2;
            var imaginary = 2.0 * row / HEIGHT - 1;

            double x = 0, y = 0;
            steps[index] = MAX_STEPS;
            for (int step = 0; step < MAX_STEPS; step++)
            {
                if (x * x + y * y > ESCAPE_SQUARED)
                {
                    steps[index] = step;
                    break;
                }
                double next = x * x - y * y + real;
                y = 2 * x * y + imaginary;
                x = next;
            }
        }
    }
}
