// Two discs of stars fall together. The three launches repeat for each
// step, and the page draws the stars as they move.
#define SOFTENING 0.02f

float2 start_of(uint star, uint n, float2 *velocity)
{
    // The second disc is the first, turned by half a circle, so that the
    // total momentum starts at 0.
    float side = star < n / 2 ? 1 : -1;
    uint rank = star % (n / 2);
    float radius = 0.5f * sqrt((rank + 0.5f) / (n / 2));
    float angle = rank * 2.399963f;
    float2 outward = (float2)(cos(angle), sin(angle));
    *velocity = side * (1.7f * radius * (float2)(-outward.y, outward.x) + (float2)(-0.1f, 0.22f));
    return side * (radius * outward + (float2)(0.9f, 0));
}

kernel void pull(global float2 *position, global float2 *velocity, uint n, float dt, int step)
{
    uint star = get_global_id(0);
    if (step == 0) {
        float2 start_velocity;
        position[star] = start_of(star, n, &start_velocity);
        velocity[star] = start_velocity;
        return;
    }
    float2 force = 0;
    for (uint other = 0; other < n; other++) {
        float2 apart = position[other] - position[star];
        float inverse = rsqrt(dot(apart, apart) + SOFTENING);
        force += apart * (inverse * inverse * inverse);
    }
    velocity[star] += force * (dt / n);
}

kernel void move(global float2 *position, global const float2 *velocity, float dt)
{
    position[get_global_id(0)] += velocity[get_global_id(0)] * dt;
}

// The orbits are chaotic, but gravity keeps momentum and angular
// momentum. The check holds these to their first values.
kernel void conserved(global const float2 *position, global const float2 *velocity, global float3 *total, uint n)
{
    float3 sum = 0;
    for (uint star = 0; star < n; star++) {
        float2 p = position[star], v = velocity[star];
        sum += (float3)(v, p.x * v.y - p.y * v.x);
    }
    *total = sum / n;
}
