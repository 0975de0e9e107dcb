// This kernel has a fault: a line down the left edge. Press Run and
// click a pixel of that line, to see its work-item's values beside
// the source. F10 and F11 step, and Shift+F10 steps back.
kernel void paint(global float *picture)
{
    int x = get_global_id(0), y = get_global_id(1);
    picture[y * SIDE + x] = x / (float)SIDE;
}

// Past the picture's edge, the nearest pixel stands in.
float pixel(global const float *picture, uint x, uint y)
{
    x = min(x, SIDE - 1u);
    y = min(y, SIDE - 1u);
    return picture[y * SIDE + x];
}

kernel void smooth(global const float *picture, global float *smoothed)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int dx = -1; dx <= 1; dx++)
        sum += pixel(picture, x + dx, y);
    smoothed[y * SIDE + x] = sum / 3;
}

// What the smoothed ramp should be.
kernel void smooth_ramp(global float *smoothed)
{
    int x = get_global_id(0), y = get_global_id(1);
    smoothed[y * SIDE + x] = (max(x - 1, 0) + x + min(x + 1, SIDE - 1)) / (3.0f * SIDE);
}
