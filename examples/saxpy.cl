// y = a * x + y, in place. Timing repeats the kernel, but the result is
// that of one pass.
kernel void saxpy(global float *y, global const float *x, float a)
{
    size_t i = get_global_id(0);
    y[i] = a * x[i] + y[i];
}

// What the result is checked against: the same sum, rounded once.
kernel void saxpy_fused(global float *y, global const float *x, float a)
{
    size_t i = get_global_id(0);
    y[i] = fma(a, x[i], y[i]);
}
