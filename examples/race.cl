// This kernel has a fault: every work-item adds to one counter with no
// atomic. A device may even give the right answer by luck. Check finds
// the race and marks its line; `atomic_inc(count)` mends it.
kernel void count_even(global const int *numbers, global int *count)
{
    if (numbers[get_global_id(0)] % 2 == 0)
        *count += 1;
}
