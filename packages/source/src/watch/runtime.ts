import type { Space } from "../tree/types.ts";
import * as record from "./record.ts";

const { HEADER, FLAGS, LAUNCH, LOST_OBJECT } = record;

export const SPACES: Space[] = ["private", "local", "global", "constant", "generic"];
export const spaceCode = (space: Space) => SPACES.indexOf(space);
/** Room for the widest vector, in each address space but the global one. */
export const SMALL_SPARE_BYTES = 128;

const MOST_FAULTS_OF_ITEM = 4096;
const MOST_LAPS_OF_ITEM = 2 ** 27;

const launch = (component: number) => `launch.s${component.toString(16)}`;

/** What every rewritten program starts with. `fields` are the probes' own parts of a work-item's state. */
export const runtime = (sites: number, fields: string, hasIdleItems: boolean) => `
#if __OPENCL_C_VERSION__ >= 120
#define CLW_STATIC static
#else
#define CLW_STATIC
#endif
#ifndef CLW
#define CLW CLW_STATIC __attribute__((always_inline))
#endif
#define CLW_COLD CLW_STATIC __attribute__((noinline, cold))
/* PoCL keeps one copy of a variable for a whole group where it sees no way for that to differ, and overlooks idle work-items. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define CLW_OWN volatile
#else
#define CLW_OWN
#endif
#define CLW_NO_SHADOW ${record.NO_SHADOW}UL

typedef struct { ulong base, size, shadow; uint id, element, space; __private uchar *flags; ulong touches; } clw_object;
typedef struct {
  __global uint *record, *notes;
  __global uchar *global_shadow, *local_shadow;
  uint item, first_item, group_size, launch, step, fuel, laps, faults, stop;
  ${hasIdleItems ? "CLW_OWN " : ""}uint idle;
  uint global_bytes, local_bytes, local_used, object_count;
  __private clw_object *objects;
  __private char *spare_private;
  __local char *spare_local;
  ${fields}
} clw_state;
#define CLW_STATE __private clw_state *clw
#define CLW_OBJECT __private clw_object *

CLW clw_object clw_describe(ulong base, ulong size, uint id, uint element, uint space, ulong shadow) {
  clw_object object = {base, size, shadow, id, element, space, 0, 0};
  return object;
}

CLW void clw_flag(CLW_STATE, uint flag) {
  if (flag & ~clw->record[${HEADER.flags}]) atomic_or(clw->record + ${HEADER.flags}, flag);
}

/* A site keeps its first fault. Any work-item before all that came so far is logged too, for the host to choose. */
CLW_COLD void clw_log(volatile __global uint *record, uint4 who, uint flag, ulong a, ulong b, ulong c, ulong d) {
  if (record[${HEADER.flags}] & ${FLAGS.gaveUp}) return;
  if (flag & ~record[${HEADER.flags}]) atomic_or(record + ${HEADER.flags}, flag);
  volatile __global uint *site = record + ${record.SITES_WORD} + ${record.SITE_WORDS} * who.x;
  if (b > site[2] && !(b >> 32)) atomic_max(site + 2, (uint)b);
  uint entry = who.x, is_first = atomic_inc(site) == 0, is_earliest = site[1] < ~who.y && atomic_max(site + 1, ~who.y) < ~who.y;
  if (!is_first) {
    if (!is_earliest) return;
    entry = atomic_inc(record + ${HEADER.logged});
    if (entry >= ${record.LOG_ENTRIES}) return;
    entry += ${sites};
  }
  __global uint *words = (__global uint *)record + ${record.entriesWord(sites)} + entry * ${record.ENTRY_WORDS};
  words[0] = who.x; words[1] = who.y; words[2] = who.z; words[3] = who.w;
  __global ulong *details = (__global ulong *)(words + 4);
  details[0] = a; details[1] = b; details[2] = c; details[3] = d;
}

CLW int clw_fault(CLW_STATE, uint site, uint flag, ulong a, ulong b, ulong c, ulong d) {
  clw_log(clw->record, (uint4)(site, clw->item, clw->launch, clw->step), flag, a, b, c, d);
  return 0;
}

/* For a fault that changes what the kernel computes, and so may keep a loop from ending. */
CLW int clw_diverted(CLW_STATE, uint site, uint flag, ulong a, ulong b, ulong c, ulong d) {
  if (++clw->faults > ${MOST_FAULTS_OF_ITEM}) { clw->stop = 1; flag |= ${FLAGS.cutShort}; }
  return clw_fault(clw, site, flag, a, b, c, d);
}

CLW_COLD uint clw_refuel(volatile __global uint *record, uint laps, uint fuel) {
  if (!(laps & (laps - 1)) && record[${HEADER.laps}] < laps) atomic_max(record + ${HEADER.laps}, laps);
  if (laps % ${record.LAPS_PER_FUEL}) return record[${HEADER.flags}] & ${FLAGS.gaveUp};
  if (laps < ${MOST_LAPS_OF_ITEM} && atomic_inc(record + ${HEADER.fuel}) < fuel) return record[${HEADER.flags}] & ${FLAGS.gaveUp};
  atomic_or(record + ${HEADER.flags}, ${FLAGS.gaveUp});
  return 1;
}

/* Whether a loop must end. Watching never takes much longer than it may, whatever the kernel does. */
CLW uint clw_lap(CLW_STATE) {
  uint laps = ++clw->laps;
  if (!(laps % 64) && !(laps & (laps - 1) && laps % ${record.LAPS_PER_FUEL})) clw->stop |= clw_refuel(clw->record, laps, clw->fuel);
  return clw->stop;
}

/* A place in the work-group's shadow. */
CLW ulong clw_reserve(CLW_STATE, ulong bytes) {
  uint at = clw->local_used;
  clw->local_used += (bytes + 7) & ~7UL;
  return at;
}

/* As a call with no effects, a CPU makes it once for a group and not for each work-item. */
CLW_COLD __attribute__((const)) uint clw_rank(uint x, uint y, uint z, uint nx, uint ny, uint nz) {
#define CLW_THIRD(at, count) (at == 0 ? 0 : at == count - 1 ? 2 : at == count / 2 ? 1 : ${record.EDGE_RANKS})
  uint rank = CLW_THIRD(x, nx) + 3 * CLW_THIRD(y, ny) + 9 * CLW_THIRD(z, nz);
  return rank < ${record.EDGE_RANKS} ? rank : ${record.EDGE_RANKS} + (x + nx * (y + ny * z)) * 2654435761UL % (nx * ny * nz);
}

CLW_COLD void clw_announce(__global uint *record, uint group, uint is_watched, uint x, uint y, uint z, uint nx, uint ny, uint nz) {
  if (is_watched) atomic_inc(record + ${HEADER.groups});
  if (group) return;
  volatile __global uint *size = record + ${HEADER.localSize}, *count = record + ${HEADER.groupCounts};
  size[0] = x; size[1] = y; size[2] = z; count[0] = nx; count[1] = ny; count[2] = nz;
}

/* Whether this work-group is among those to watch. */
CLW int clw_start(CLW_STATE, __global uint *record, __global uchar *global_shadow, __global uchar *local_shadow,
                  uint16 launch, uint shadow_factor) {
  uint nx = get_num_groups(0), ny = get_num_groups(1), nz = get_num_groups(2);
  uint ${["x", "y", "z"].map((name, at) => `${name} = ${launch(LAUNCH.localSize)} ? ${launch(LAUNCH.localSize + at)} : get_local_size(${at})`).join(", ")};
  uint group = get_group_id(0) + nx * (get_group_id(1) + ny * get_group_id(2));
  uint in_group = get_local_id(0) + x * (get_local_id(1) + y * get_local_id(2));
  uint rank = clw_rank(get_group_id(0), get_group_id(1), get_group_id(2), nx, ny, nz);
  clw->record = record;
  clw->global_shadow = global_shadow;
  clw->global_bytes = ${launch(LAUNCH.globalBytes)};
  clw->local_bytes = ${launch(LAUNCH.localBytes)};
  clw->local_shadow = local_shadow + (ulong)(rank - ${launch(LAUNCH.firstRank)}) * clw->local_bytes * shadow_factor;
  clw->group_size = x * y * z;
  clw->first_item = group * clw->group_size;
  clw->item = clw->first_item + in_group;
  clw->launch = ${launch(LAUNCH.index)};
  clw->step = ${launch(LAUNCH.step)};
  clw->fuel = ${launch(LAUNCH.fuel)};
  int is_watched = rank - ${launch(LAUNCH.firstRank)} < ${launch(LAUNCH.endRank)} - ${launch(LAUNCH.firstRank)};
  if (${launch(LAUNCH.items)}) is_watched = clw->item - ${launch(LAUNCH.firstItem)} < ${launch(LAUNCH.items)};
  if (in_group == 0) clw_announce(record, group, is_watched, x, y, z, nx, ny, nz);
  return is_watched;
}

/* An array within a struct is an object of its own, unless the struct lies outside its object. */
CLW clw_object clw_narrow(clw_object whole, ulong at, ulong size, uint id, uint element) {
  ulong offset = at - whole.base;
  if (offset > whole.size || size > whole.size - offset) return whole;
  clw_object part = clw_describe(at, size, id, element, whole.space, whole.shadow + offset);
  part.flags = whole.flags ? whole.flags + offset : 0;
  part.touches = whole.touches ? whole.touches + offset : 0;
  return part;
}

/* A pointer that has been through memory or an integer is taken to belong to the nearest object. */
CLW clw_object clw_find(CLW_STATE, clw_object object, ulong at, uint space) {
  if (object.id != ${LOST_OBJECT}) return object;
  ulong least = ~0UL;
  for (uint index = 0; index < clw->object_count; index++) {
    clw_object other = clw->objects[index];
    ulong distance = at < other.base ? other.base - at : at - other.base < other.size ? 0 : at - other.base - other.size + 1;
    if (other.space == space && distance < least) { least = distance; object = other; }
  }
  if (object.id == ${LOST_OBJECT}) clw_flag(clw, ${FLAGS.lostPointer});
  return object;
}
`;

/** Where a bad access goes. A read gets the object's first bytes, which are likelier than most to be harmless. */
export function safePlace(space: Space): string {
  const spare = {
    global: `(__global char *)(clw->record + ${record.SPARE_WORD})`,
    constant: "(__constant char *)clw_spare_constant",
    local: "clw->spare_local",
    private: "clw->spare_private",
    generic: "clw->spare_private",
  }[space];
  const room = space === "global" ? record.SPARE_BYTES : SMALL_SPARE_BYTES;
  return `${space === "constant" ? "__constant ulong16 clw_spare_constant[1] = {(ulong16)(0)};" : ""}
CLW __${space} char *clw_safe_${space}(CLW_STATE, CLW_OBJECT object, __${space} char *at, ulong bytes, int is_read) {
  int is_aligned = !(object->base & ((bytes & -bytes) - 1));
  return bytes > ${room} || (is_read && is_aligned && bytes <= object->size) ? at - ((ulong)at - object->base) : ${spare};
}`;
}
