// Counts the sums of two dice of 32 sides. Each work-group counts in
// local memory, and then adds its counts to the total.
#define BINS 64

kernel void histogram(global const uchar2 *dice, global uint *bins, uint n)
{
    local uint counts[BINS];
    for (size_t bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[dice[i].x + dice[i].y]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (size_t bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        atomic_add(&bins[bin], counts[bin]);
}

// One work-item needs no atomics.
kernel void histogram_serial(global const uchar2 *dice, global uint *bins, uint n)
{
    for (uint i = 0; i < n; i++)
        bins[dice[i].x + dice[i].y]++;
}
