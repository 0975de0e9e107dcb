// Squares each number. Edit it, and the compiler answers as you type.
// Run launches it and checks the result; paste any other kernel here and Run works too.
kernel void square(global const float *in, global float *out, uint n)
{
    size_t i = get_global_id(0);
    if (i < n)
        out[i] = in[i] * in[i];
}
