// Three ways to transpose a square matrix. Profile names the fault of
// each that the next one mends. A work-group of TILE by HEIGHT
// work-items moves a tile of TILE by TILE elements.
#define TILE 32
#define HEIGHT 8

// Neighbouring work-items read along a row, and so write down a column.
kernel void direct(global const float *in, global float *out, int n)
{
    int x = get_global_id(0);
    int top = get_group_id(1) * TILE + get_local_id(1);
    for (int y = top; y < top + TILE; y += HEIGHT)
        out[x * n + y] = in[y * n + x];
}

// A tile in local memory lets them write along a row too. But they now
// read a column of the tile, which lies in one bank.
kernel void tiled(global const float *in, global float *out, int n)
{
    local float tile[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;

    for (int row = 0; row < TILE; row += HEIGHT)
        tile[y + row][x] = in[(top + y + row) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = 0; row < TILE; row += HEIGHT)
        out[(left + y + row) * n + top + x] = tile[x][y + row];
}

// With one more element in each row, a column lies in all banks.
kernel void padded(global const float *in, global float *out, int n)
{
    local float tile[TILE][TILE + 1];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;

    for (int row = 0; row < TILE; row += HEIGHT)
        tile[y + row][x] = in[(top + y + row) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = 0; row < TILE; row += HEIGHT)
        out[(left + y + row) * n + top + x] = tile[x][y + row];
}

// The definition, to check against.
kernel void plain(global const float *in, global float *out, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    out[y * n + x] = in[x * n + y];
}
