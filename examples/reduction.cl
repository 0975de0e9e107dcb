// Sums a buffer in two launches of one kernel: many groups leave one
// partial sum each, then one group sums those.
kernel void sum(global const ulong *in, global ulong *out, local ulong *scratch, uint n)
{
    size_t me = get_local_id(0);

    ulong own = 0;
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        own += in[i];
    scratch[me] = own;

    for (size_t active = get_local_size(0) / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < active)
            scratch[me] += scratch[me + active];
    }

    if (me == 0)
        out[get_group_id(0)] = scratch[0];
}
