// Squares each number. The compiler answers as you type.
// Press Run, or paste a kernel of your own and run that.
kernel void square(global const float *in, global float *out, uint n)
{
    size_t i = get_global_id(0);
    if (i < n)
        out[i] = in[i] * in[i];
}
