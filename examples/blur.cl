// Paints a picture, and blurs it in two passes: along the rows, then
// along the columns. For a picture of your own, give `picture` a PNG file
// as its input and remove the first launch.
kernel void paint(write_only image2d_t picture)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 place = convert_float2(at) / convert_float2(get_image_dim(picture));
    float square = (at.x / 16 + at.y / 16) % 2;
    float disc = distance(place, (float2)(0.5f)) < 0.3f;
    write_imagef(picture, at, (float4)(mix(square * place.x, 1, disc), mix(square * 0.6f, place.y, disc), (1 - disc) * 0.7f, 1));
}

// A tent: the weights of all taps add up to 1.
float weight(int tap)
{
    return (RADIUS + 1 - abs(tap)) / (float)((RADIUS + 1) * (RADIUS + 1));
}

kernel void blur(read_only image2d_t from, write_only image2d_t to, sampler_t sampler, int2 direction)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;
    for (int tap = -RADIUS; tap <= RADIUS; tap++)
        sum += weight(tap) * read_imagef(from, sampler, at + tap * direction);
    write_imagef(to, at, sum);
}

// The same blur in one slow pass, to check against.
kernel void blur_at_once(read_only image2d_t from, write_only image2d_t to, sampler_t sampler)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;
    for (int y = -RADIUS; y <= RADIUS; y++)
        for (int x = -RADIUS; x <= RADIUS; x++)
            sum += weight(x) * weight(y) * read_imagef(from, sampler, at + (int2)(x, y));
    write_imagef(to, at, sum);
}
