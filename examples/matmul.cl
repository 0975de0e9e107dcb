// C = A * B for square matrices. A work-group walks along A and B a tile
// at a time, and keeps both tiles in local memory. Each work-item
// computes WORK rows of one column. Tune finds the best TILE, WORK and
// local size.
#define MOST_LOCAL 32

kernel void matmul(global const float *a, global const float *b, global float *c, int n)
{
    local float a_tile[MOST_LOCAL * WORK][TILE];
    local float b_tile[TILE][MOST_LOCAL];

    int x = get_local_id(0), width = get_local_size(0);
    int y = get_local_id(1), height = get_local_size(1);
    int column = get_global_id(0);
    int first_row = get_global_id(1) * WORK;

    float sums[WORK];
    for (int w = 0; w < WORK; w++)
        sums[w] = 0;

    for (int start = 0; start < n; start += TILE) {
        for (int k = x; k < TILE; k += width)
            for (int w = 0; w < WORK; w++)
                a_tile[y * WORK + w][k] = a[(first_row + w) * n + start + k];
        for (int k = y; k < TILE; k += height)
            b_tile[k][x] = b[(start + k) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int k = 0; k < TILE; k++)
            for (int w = 0; w < WORK; w++)
                sums[w] += a_tile[y * WORK + w][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int w = 0; w < WORK; w++)
        c[(first_row + w) * n + column] = sums[w];
}

// The definition, to check against.
kernel void matmul_plain(global const float *a, global const float *b, global float *c, int n)
{
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}
