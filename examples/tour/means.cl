// The mean of each row, with one work-group for a row. It is wrong
// twice, and slow: the manual's walk-through finds all three faults.
kernel void means(global const float *rows, global float *out)
{
    local float parts[GROUP];
    int row = get_group_id(0), me = get_local_id(0);
    int each = WIDTH / GROUP, sum = 0;
    for (int i = 0; i < each; i++)
        sum += rows[row * WIDTH + me * each + i];
    parts[me] = sum;
    for (int n = GROUP / 2; n > 0; n /= 2) {
        if (me < n)
            parts[me] += parts[me + n];
    }
    if (me == 0)
        out[row] = parts[0] / WIDTH;
}

// Slow and simple, to check against.
kernel void plain(global const float *rows, global float *out)
{
    int row = get_global_id(0);
    float sum = 0;
    for (int i = 0; i < WIDTH; i++)
        sum += rows[row * WIDTH + i];
    out[row] = sum / WIDTH;
}
