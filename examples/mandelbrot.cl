// How many steps each point of the plane takes to escape.
#define MOST_STEPS 64

int steps_to_escape(float2 c)
{
    float2 z = 0;
    int steps = 0;
    while (steps < MOST_STEPS && dot(z, z) <= 4) {
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        steps++;
    }
    return steps;
}

kernel void mandelbrot(global uchar4 *picture, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    int steps = steps_to_escape((float2)(x - 0.72f * width, y - 0.5f * height) * (2.4f / height));
    float glow = steps == MOST_STEPS ? 0 : sqrt((float)steps / MOST_STEPS);
    picture[y * width + x] = convert_uchar4_sat(255 * (float4)(1.6f * glow * glow, glow, 2.2f * glow * (1 - glow), 1));
}

// Rounding changes the picture's edge from device to device, so the check
// uses points whose orbits are known exactly.
kernel void landmarks(global const float2 *points, global int *steps)
{
    steps[get_global_id(0)] = steps_to_escape(points[get_global_id(0)]);
}
