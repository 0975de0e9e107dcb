import { expect, it } from "vitest";
import { documentWith, sharedAgent } from "../../testing/running.ts";
import { checkOf, expectMarkedLines, floatBuffers, launchingAll } from "../../testing/watching.ts";

const agent = sharedAgent({ CLPLAY_OCLGRIND: "" });

const check = (source, rest) =>
  agent.run(launchingAll(source, { buffers: floatBuffers("xy"), ...rest }), { check: true });

const SUM = `float sum(local float *t, float v) {
  int l = get_local_id(0);
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = get_local_size(0) / 2; s > 0; s >>= 1) {
    if (l < s) t[l] += t[l + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (v < 0) return -1;
  return t[0];
}`;

it("passes right kernels, and says what it looked for", async () => {
  const source = `${SUM}
kernel void jumps(global float *x, global float *y) {
  local float t[16];
  int i = get_global_id(0), r = 0;
  if (i > 3) { x[i] = 1; if (x[i] == 7) return; }
  do {
    const float total = 1 + sum(t, x[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i & 1) continue;
    y[i] = total + r;
  } while (++r < 2);
  if (get_group_id(0) == 1) barrier(CLK_GLOBAL_MEM_FENCE);
}
kernel void atomics(global float *x, global int *counts) {
  local int total, same;
  if (get_local_id(0) == 0) total = 0;
  same = 5;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&total, same);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(counts, total);
  counts[1] = 7;
}
kernel void border(global float *x) {
  local int t[16];
  int l = get_local_id(0), total = 0;
  t[l] = l;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (l == 0 || l == 15) return;
  for (int k = -1; k <= 1; k++) total += t[l + k];
  x[get_global_id(0)] = total;
}
kernel void bytes(global uchar *bytes, global float4 *v) {
  int i = get_global_id(0);
  bytes[i] = i;
  if (i % 2) v[i / 2].x = i; else v[i / 2].zw = i;
}
kernel void copies(global float *x, global float *y) {
  local float t[16];
  event_t done = async_work_group_copy(t, x + 16 * get_group_id(0), 16, 0);
  wait_group_events(1, &done);
  float whole, parts[2], *both[] = {parts};
  *both[0] = fract(t[15 - get_local_id(0)], &whole);
  y[get_global_id(0)] = whole + parts[0];
}
kernel void twoBuffers(global float *x, global float *y) {
  local float t[2][16];
  event_t done[2];
  done[0] = async_work_group_copy(t[0], x, 16, 0);
  for (int k = 0; k < 70; k++) {
    done[~k & 1] = async_work_group_copy(t[~k & 1], x, 8, 0);
    done[~k & 1] = async_work_group_copy(t[~k & 1] + 8, x + 8, 8, done[~k & 1]);
    wait_group_events(1, done + (k & 1));
    y[get_global_id(0)] = t[k & 1][15 - get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  wait_group_events(1, done);
}`;
  const result = await check(source);
  expectMarkedLines(result, source);
  expect(result.verdict).toBe("passed");
  expect(
    result.checks
      .filter(({ name }) => name !== "guards")
      .map(({ name, outcome, reason }) => [name, outcome, reason.includes(agent.pocl.name)]),
  ).toEqual(
    ["bounds", "alignment", "races", "uninitialised", "divergence", "arithmetic"].map((name) => [name, "passed", true]),
  );
});

it("raises no alarm for fences and locks, and vouches for none", async () => {
  const source = `kernel void last(global float *x, global float *y, global int *count, global float *sums) {
  local int isLast;
  if (get_local_id(0) == 0) {
    y[get_group_id(0)] = x[get_global_id(0)];
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    isLast = atomic_inc(count) == get_num_groups(0) - 1;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (isLast && get_local_id(0) == 1)
    for (int g = 0; g < get_num_groups(0); g++) sums[0] += y[g];
  global int *bits = (global int *)(sums + 1);
  int old;
  do old = *bits; while (atomic_cmpxchg(bits, old, as_int(as_float(old) + 1)) != old);
}`;
  const result = await check(source, { buffers: { ...floatBuffers("xy"), count: { type: "int", count: 1 } } });
  expectMarkedLines(result, source);
  expect(checkOf(result, "races")).toMatchObject({
    outcome: "skipped",
    reason: expect.stringContaining("taken to be in order"),
  });
});

it("finds races, with both lines and both work-items", async () => {
  const source = `kernel void k(global float *x, global float *y, global int *n) {
  local float t[16];
  local int total;
  int i = get_global_id(0), l = get_local_id(0);
  t[l] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  t[l] = x[i]; // data race on t[1]: written by work-item 1, and read by work-item 0 at line 8
  float next = t[(l + 1) % 16];
  if (l == 0) total = 0;
  atomic_inc(&total); // data race on total: updated by work-item 1, and written by work-item 0 at line 9
  n[0] = get_group_id(0); // data race on n[0]: written by work-item
  n[1]++; // data race on n[1]: updated by work-item
  y[i] = next;
  barrier(CLK_LOCAL_MEM_FENCE);
  x[i] = y[i ^ 1]; // data race on y[1]: read by work-item 0, and written by work-item 1 at line 13
}`;
  const result = await check(source);
  expectMarkedLines(result, source);
  expect(result.diagnostics).toContainEqual(expect.objectContaining({ severity: "note", line: 8 }));
  const hintAt = (wanted) => result.diagnostics.find(({ line }) => line === wanted).hint;
  expect([hintAt(11), hintAt(15)]).toEqual([
    expect.stringContaining("different work-groups"),
    expect.stringContaining("CLK_GLOBAL_MEM_FENCE"),
  ]);
  expect(hintAt(12)).toContain("Use an atomic, or give each work-item its own element");
});

it("takes a copy to last until its own event is waited for, and that wait for no barrier", async () => {
  const source = `kernel void k(global float *x, global float *y) {
  local float t[16], u[16], v[16];
  int i = get_global_id(0), l = get_local_id(0);
  t[l] = l;
  event_t first = async_work_group_copy(u, x, 16, 0), second = async_work_group_copy(v, x, 16, 0);
  wait_group_events(1, &first);
  y[i] = u[l] + t[15 - l]; // data race on t[
  barrier(CLK_LOCAL_MEM_FENCE);
  y[i] += v[l]; // data race on v[0]: read by work-item 0, and written by an asynchronous copy at line 5
  wait_group_events(1, &second);
  y[i] += v[l];
}
kernel void twice(global int *n) {
  if (get_global_id(0) == 0) { n[0] = 1; n[0] = 2; }
  if (get_global_id(0) == 1) n[0] = 2; // data race on n[0]
}`;
  expectMarkedLines(await check(source), source);
});

it("finds reads of uninitialised local and private memory", async () => {
  const source = `void half_of(float *pair) { pair[0] = 1; } int sign_of(int i) { if (i) return 1; } // sign_of ends without
kernel void k(global float *x, global float4 *v, local float *l) {
  local int total;
  int i = get_global_id(0);
  float sum, pair[2];
  float4 colour;
  sum += x[i]; // sum is read by work-item 0 while it is uninitialised
  half_of(pair);
  x[i] = pair[i % 2]; // pair[i % 2] is read by work-item 1
  colour.xyz = pair[0];
  x[i] += colour.y;
  v[i] = colour; // colour is read by work-item 0 while a part of it is uninitialised
  atomic_add(&total, 1); // the memory of atomic_add(&total, 1) is read
  x[i] += l[get_local_id(0)]; // l[get_local_id(0)] is read by work-item 0
  for (int k = 0; k < 2; k++) {
    float again;
    if (k == 0) again = 1;
    x[i] += again; // again is read
  }
  float itself = itself + sign_of(i); // itself is read by work-item 0
  switch (i & 1) {
    case 0: ; int r = 5; x[i] = r; break;
    case 1: x[i] = r; // r is read by work-item 1
  }
  if (i == 3) goto end;
  int passed = 1, next = passed;
  end: x[i] = next; // next is read by work-item 3
  global float *unset;
  unset[i] = 1; // a null or unset pointer is written
}`;
  const result = await check(source);
  expectMarkedLines(result, source);
  expect(result.diagnostics.find(({ line }) => line === 12).severity).toBe("warning");
});

it("finds barrier divergence, and does not run what could hang", async () => {
  const source = `void wait(void) {
  barrier(CLK_LOCAL_MEM_FENCE); // barrier divergence: work-item 60 does not reach
}
kernel void early(global float *x) {
  if (get_global_id(0) >= 60) return;
  for (int k = 0; k < x[0]; k++) wait();
}
kernel void apart(global float *x) {
  int i = get_global_id(0);
  if (i & 1) barrier(CLK_LOCAL_MEM_FENCE); // barrier divergence: work-item 0
  else barrier(CLK_LOCAL_MEM_FENCE); // barrier divergence: work-item 1
  for (int k = 0; k < i; k++)
    barrier(CLK_LOCAL_MEM_FENCE); // barrier divergence: work-item 0
  while (1) {
    if (i == 17) break;
    barrier(CLK_LOCAL_MEM_FENCE); // barrier divergence: work-item 17
    break;
  }
}`;
  const result = await check(source);
  expectMarkedLines(result, source);
  expect(result.runId).toBeUndefined();
});

it("says when it cannot line the barriers up, and does not pass", async () => {
  const result = await check(
    "kernel void k(global float *x) { switch (get_group_id(0)) { case 1: barrier(CLK_LOCAL_MEM_FENCE); } x[get_global_id(0)] = 0; }",
  );
  expect([result.verdict, checkOf(result, "divergence").reason]).toEqual([
    "unchecked",
    "Not watched: a barrier lies in a switch.",
  ]);
});

it("vouches for nothing that a built-in does unseen", async () => {
  const result = await check("kernel void k(global float *x, global float *y) { __builtin_memcpy(y, x, 4); }");
  expect([result.verdict, checkOf(result, "bounds").reason]).toEqual(["unchecked", expect.stringContaining("memcpy")]);
});

it("finds misaligned accesses and division by zero, and warns of overflow and of the first NaN", async () => {
  const source = `kernel void k(global float *x, global float *y, global int *n) {
  int i = get_global_id(0), large = INT_MAX - 1;
  y[i] = ((global float4 *)(x + 1))->x; // misaligned: byte 4 of x read by work-item 0
  y[i] += vload4(0, x + 1).x;
  n[i] = 100 / (i - 5); // integer division by zero in work-item 5
  n[i] %= (uint)(i - 6); // integer division by zero in work-item 6
  n[i] = ((int2)(1) / (int2)(1, i - 7)).x; // integer division by zero in work-item 7
  n[i] = i * 0x40000000; // signed overflow in work-item 2: 2 * 1073741824 does not fit in int
  n[i] = large++;
  large += i; // signed overflow in work-item 1
  n[i] = (uint)large * 3u;
  n[i] = -(INT_MIN + i); // signed overflow in work-item 0
  float root = sqrt(i - 1.0f); // a NaN is first made here, by work-item 0
  float zero = root * 0 + 0 * i;
  y[i] = zero;
  y[i] /= zero; // a NaN is first made here, by work-item 1
}`;
  const result = await check(source);
  expectMarkedLines(result, source);
  expect(result.diagnostics.filter(({ severity }) => severity === "warning")).toHaveLength(5);
});

it("says so where memory lies past the limit of its shadow", async () => {
  const source = "kernel void k(global uchar *o) { o[get_global_id(0) << 20] = 1; }";
  const result = await agent.run(
    documentWith(source, {
      buffers: { o: { type: "uchar", count: 2 ** 26 } },
      launches: [{ kernel: "k", global: [64] }],
    }),
    { check: true },
  );
  expect([result.verdict, checkOf(result, "races").reason]).toEqual([
    "unchecked",
    expect.stringContaining("past the limit"),
  ]);
});
