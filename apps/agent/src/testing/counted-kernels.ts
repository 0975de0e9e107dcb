// Kernels whose counts are known. A line that ends in `// NAME=NUMBER …` must have those figures in its profile.

const floats = (count) => ({ type: "float", count, init: { kind: "constant", value: 1 } });
const launch = (kernel, global, local, args = []) => ({ kernel, global, local, args });

const [N, SIDE] = [1024, 64];

export const classics = {
  source: `kernel void copy(global const float *a, global float *c) {
  c[get_global_id(0)] = a[get_global_id(0)]; // executions=${N} sectorsPerRequest=4 leastSectors=4
}
kernel void stencil(global const float *a, global float *c, int n) {
  int x = get_global_id(0), y = get_global_id(1), at = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) // executions=${SIDE ** 2}
    return; // executions=${4 * SIDE - 4}
  c[at] = 0.25f * (a[at - 1] + a[at + 1] // executions=${(SIDE - 2) ** 2} flops=${2 * (SIDE - 2) ** 2}
    + a[at - n] + a[at + n]); // executions=${(SIDE - 2) ** 2} flops=${2 * (SIDE - 2) ** 2}
}
kernel void reduce(global const float *a, global float *c) {
  local float part[64];
  int me = get_local_id(0);
  part[me] = a[get_global_id(0)]; // bankWays=1
  for (int active = 32; active > 0; active /= 2) { // executions=${6 * N} activeLanes=32
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < active) // executions=${6 * N} activeLanes=10.5
      part[me] += part[me + active]; // executions=${(63 * N) / 64} bankWays=1
  }
  if (me == 0) c[get_group_id(0)] = part[0]; // activeLanes=1
}
kernel void product(global const float *a, global const float *b, global float *c, int n) {
  local float a_tile[16][16], b_tile[16][16];
  int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    a_tile[y][x] = a[row * n + start + x]; // executions=${SIDE ** 3 / 16} sectorsPerRequest=4
    b_tile[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; k++)
      sum += a_tile[y][k] * b_tile[k][x]; // executions=${SIDE ** 3} flops=${2 * SIDE ** 3} bankWays=1
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum; // executions=${SIDE ** 2}
}`,
  setup: {
    buffers: { a: floats(SIDE ** 2), b: floats(SIDE ** 2), c: floats(SIDE ** 2) },
    launches: [
      launch("copy", [N], [64]),
      launch("stencil", [SIDE, SIDE], [32, 4], [{ name: "n", value: SIDE }]),
      launch("reduce", [N], [64]),
      launch("product", [SIDE, SIDE], [16, 16], [{ name: "n", value: SIDE }]),
    ],
  },
  /** Flops, bytes read and bytes written. */
  totals: [
    [0, 4 * N, 4 * N],
    [4 * (SIDE - 2) ** 2, 16 * (SIDE - 2) ** 2, 4 * (SIDE - 2) ** 2],
    [(63 * N) / 64, 4 * N, (4 * N) / 64],
    [2 * SIDE ** 3, (8 * SIDE ** 3) / 16, 4 * SIDE ** 2],
  ],
};

/** One group of 64. */
export const language = {
  source: `#define TWICE(v) do { v *= 2; } while (0)
typedef struct { float x, y, z; } point;
float halved(float v) {
  if (v < 16) return v; // executions=160
  return v / 2; // executions=120 flops=120
}
float second(global const float *p) {
  return p[1]; // executions=128 sectorsPerRequest=18.5
}
kernel void flow(global const float *a, global float *c) {
  int i = get_global_id(0);
  float v = i, sums[2] = {0, 0};
  v = halved(i) + halved(i); // flops=64
  v += i < 8 ? a[i] * v : i < 24 ? v - 1 : 0; // flops=88 global.read=32
  if (i % 2 && a[i] + 1 > 0) v = halved(i); // flops=32 global.read=128 activeLanes=16
  if (i < 4 || a[i] < 0) v++; // flops=4 global.read=240
  v += *(i & 1 ? a + (int)(v * 0) : a); // flops=96 global.read=256
  for (int k = 0; k < 10; k++) { // executions=${16 * (1 + 2 + 3 + 4)}
    if (k == i % 4) break;
    if (k == 1) continue; // executions=96
    TWICE(v); // executions=64 flops=64
  }
  int lap = 0;
again:
  v += 1; // executions=192
  if (++lap < 3) goto again;
  if (i < 16) goto inside;
  if (i >= 56) {
    v -= 1; // executions=8
inside:
    v -= 2; // executions=24
  }
  switch (i % 4) { // executions=64 activeLanes=13.33
    case 0: v += 1; // executions=16
    case 1: v += 2; break; // executions=32
    default: v += 3; // executions=32
  }
  do v *= 2.0f / 3; while (v * 0 > --lap - 5 && lap > 0); // executions=192 flops=384
  v += ({ float w = v; if (i < 3) w *= w; w; }); // flops=67
  v += second(a + i - i % 32 + (i + 31) % 32) + second(a + 8 * i) + sizeof(a[i] * v); // flops=192
  sums[i & 1] += v; // private.read=256 private.written=256
  if (i >= 48) return;
  c[i] = sums[0]; // executions=48 global.written=192
}
kernel void wide(global const float *a, global float *c, constant float *b, global int *counter) {
  local float staged[64];
  int i = get_global_id(0);
  float4 v = vload4(i, a); // global.read=1024 sectorsPerRequest=16
  v = mad(v, v, 2 * v) - fma(v.x, v.y, b[0]); // flops=${64 * (8 + 4 + 4 + 2)} constant.read=256
  v = v > 0 ? v * v : v + v; // flops=512
  v.xyz = sqrt(v.xyz) * dot(v, v); // flops=192 functions=256
  v.w = v.w * 0.1 + 1; // flops=128 doubleFlops=128
  point p = ((global const point *)a)[i]; // global.read=768 sectorsPerRequest=12
  v.x += ((global const float4 *)a)[i].y; // global.read=256 sectorsPerRequest=16 leastSectors=4
  struct { float row[2], last; } own = {{0, 0}, 0};
  own.row[i & 1] = own.last; // private.read=0 private.written=256
  atomic_inc(counter); // global.read=256 global.written=256 sectorsPerRequest=1
  event_t done = async_work_group_strided_copy(staged, a, 64, 2, 0); // global.read=256 local.written=256
  wait_group_events(1, &done);
  vstore4(v + p.x + staged[2 * i % 64], i, c); // global.written=1024 bankWays=2
}`,
  setup: {
    buffers: { a: floats(1024), b: floats(1), c: floats(256), counter: { type: "int", count: 1 } },
    launches: [launch("flow", [64], [64]), launch("wide", [64], [64])],
  },
};

/** What the comments of a source ask for, and what a profile has in those places. */
export function markedFigures(source, { launches }) {
  const lines = launches.flatMap((own) => own.lines);
  const [wanted, found] = [{}, {}];
  for (const [at, text] of source.split("\n").entries()) {
    const line = lines.find((own) => own.line === at + 1);
    for (const [, space, name, value] of (text.split("//")[1] ?? "").matchAll(/(?:(\w+)\.)?(\w+)=([\d.]+)/g)) {
      const key = `line ${at + 1} ${space ?? ""} ${name}`;
      wanted[key] = Number(value);
      found[key] = (space ? line?.bytesBySpace[space] : line)?.[name];
    }
  }
  return { wanted, found };
}

export const patternsSetup = (source) => ({
  buffers: { in: floats(2 ** 17), out: floats(2 ** 17) },
  launches: [...source.matchAll(/^KERNEL\((\w+)\)/gm)].map(([, kernel]) => launch(kernel, [64 * 256], [256])),
});
