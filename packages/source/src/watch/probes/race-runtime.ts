import { FLAGS } from "../record.ts";
import { spaceCode } from "../runtime.ts";

/**
 * Each grain of shared memory has a cell of four words: its last plain write, an atomic access, and two reads by
 * different work-items. A word has the work-item, the barriers that it had passed, the access, and a hash of the value.
 */
export const CELL_BYTES = 32;
export const WORD = { itemBits: 26, epochBits: 14, accessBits: 13 };
export const KINDS = { read: 0, write: 1, atomic: 2, exchange: 3 };

const EPOCH_AT = WORD.itemBits;
const ACCESS_AT = EPOCH_AT + WORD.epochBits;
const HASH_AT = ACCESS_AT + WORD.accessBits;

export interface RaceFacts {
  /** Where the cells start in each shadow, as a factor of its bytes. */
  before: { global: number; local: number };
  grain: { global: number; local: number };
  hasAtomics: boolean;
  /** Whether atomics and fences may order plain accesses. */
  synchronises: boolean;
  hasSubGroupBarriers: boolean;
  /** The accesses of asynchronous copies. Their words have the copy's number in place of the barriers. */
  copies: number[];
}

export const raceRuntime = ({ before, grain, hasAtomics, synchronises, hasSubGroupBarriers, copies }: RaceFacts) => `
#define CLW_ITEM(word) ((uint)(word) & ${2 ** WORD.itemBits - 1})
#define CLW_EPOCH(word) ((uint)((word) >> ${EPOCH_AT}) & ${2 ** WORD.epochBits - 1})
#define CLW_HASH(word) ((uint)((word) >> ${HASH_AT}) & 1023)
#define CLW_IS_COPY(word) (${[0, ...copies.map((access) => `((word) >> ${ACCESS_AT} & ${2 ** WORD.accessBits - 1}) == ${access}`)].join(" || ")})
/* On a write: others wrote the same value. On an atomic: it is an exchange. */
#define CLW_BENIGN (1UL << 63)
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

CLW int clw_in_group(CLW_STATE, ulong word) { return CLW_ITEM(word) - clw->first_item < clw->group_size; }

/* Whether nothing orders another work-item's access before this one. */
CLW int clw_unordered(CLW_STATE, ulong word, ulong own) {
  ${copies.length > 0 ? "if (CLW_IS_COPY(word) && clw_in_group(clw, word)) return clw_is_unfinished(clw, CLW_EPOCH(word));" : ""}
  if (!word || CLW_ITEM(word) == CLW_ITEM(own)) return 0;
  if (!clw_in_group(clw, word)) return 1;
  ${hasSubGroupBarriers ? "if ((CLW_ITEM(word) - clw->first_item) / get_max_sub_group_size() == get_sub_group_id()) return 0;" : ""}
  return CLW_EPOCH(word) == clw->epoch;
}

/* Work-items of one GPU write at the very same time, and must still learn of each other. */
CLW ulong clw_swap(__global ulong *word, ulong own) {
#ifdef cl_khr_int64_base_atomics
  return atom_xchg((volatile __global ulong *)word, own);
#else
  /* No fence: llvmpipe takes one for a barrier. */
  volatile __global ulong *shared = word;
  ulong old = *shared;
  *shared = own;
  ulong now = *shared;
  return now == own ? old : now;
#endif
}

CLW void clw_acquire(CLW_STATE) {
  clw->has_acquired = 1;
  if (clw->local_bytes) *(volatile __global uchar *)clw->acquired = 1;
}

/* Notes an access in a cell, and gives the word of one that it conflicts with. */
CLW ulong clw_visit(CLW_STATE, __global ulong *cell, int is_local, int kind, ulong own, int knows_value) {
  /* A GPU's groups share no cache, so only a load that is volatile sees what another has stored. */
  volatile __global ulong *shared = cell;
#define CLW_LOAD(at) (is_local ? cell[at] : shared[at])
  ulong writer = CLW_LOAD(0), atomic = ${hasAtomics ? "CLW_LOAD(1)" : "0"}, reader = CLW_LOAD(2), second = CLW_LOAD(3);
  int meets_atomic = clw_unordered(clw, atomic, own), meets_reader = clw_unordered(clw, reader, own);
  if (kind == ${KINDS.read}) {
    if (!meets_reader) { if (reader != own) cell[2] = own; }
    else if (!clw_unordered(clw, second, own) || (!clw_in_group(clw, second) < !clw_in_group(clw, reader) && second != own)) cell[3] = own;
    if (clw_unordered(clw, writer, own) && !(writer & CLW_BENIGN)) return writer;
    return meets_atomic && !(atomic & CLW_BENIGN) ? atomic : 0;
  }
  if (kind == ${KINDS.write}) {
    /* Who has written two values agrees with nobody. */
    int is_second = CLW_ITEM(writer ^ own) == 0 && writer && CLW_EPOCH(writer ^ own) == 0 && CLW_HASH(writer ^ own);
    if (!clw_unordered(clw, writer, own)) writer = clw_swap(cell, is_second ? own & ~(1023UL << ${HASH_AT}) : own);
    if (clw_unordered(clw, writer, own)) {
      if (!knows_value || CLW_HASH(writer) != CLW_HASH(own)) return writer;
      shared[0] = writer | CLW_BENIGN;
      return 0;
    }
    if (meets_atomic) return atomic;
  } else {
    if (!meets_atomic) cell[1] = kind == ${KINDS.exchange} ? own | CLW_BENIGN : own;
    if (clw_unordered(clw, writer, own)) return writer;
    if (kind == ${KINDS.exchange}) return 0;
  }
  return meets_reader ? reader : clw_unordered(clw, second, own) ? second : 0;
}

CLW void clw_share(CLW_STATE, CLW_OBJECT object, ulong at, ulong bytes, int kind, __private uchar *value, uint access, uint site) {
  int is_local = object->space == ${spaceCode("local")};
  if (object->shadow >= CLW_NO_SHADOW || !bytes) return;
  ulong first = object->shadow + at - object->base, shadowed = is_local ? clw->local_bytes : clw->global_bytes;
  uint epoch = is_local ? clw->local_epoch : clw->global_epoch, grain = is_local ? ${grain.local} : ${grain.global};
  if (first + bytes > shadowed) { clw_flag(clw, is_local ? ${FLAGS.localUnshadowed} : ${FLAGS.unshadowed}); return; }
  clw->epoch = epoch;
  ${copies.length > 0 ? `if (CLW_IS_COPY((ulong)access << ${ACCESS_AT})) epoch = clw->copies + 1;` : ""}
  if (clw->item >> ${WORD.itemBits} || epoch >> ${WORD.epochBits}) { clw_flag(clw, ${FLAGS.outOfRange}); return; }
  __global ulong *cells = (__global ulong *)(is_local ? clw->local_shadow + ${before.local} * shadowed : clw->global_shadow + ${before.global} * shadowed);
  ulong own = clw->item | (ulong)epoch << ${EPOCH_AT} | (ulong)access << ${ACCESS_AT};
  for (ulong done = 0; done < bytes; done += grain) {
    uint hash = value != 0;
    for (uint part = 0; value && part < grain && done + part < bytes; part++) hash = (hash + value[done + part]) * 2654435761u;
    ulong other = clw_visit(clw, cells + (first + done) / grain * 4, is_local, kind, own | (ulong)(hash >> 22) << ${HASH_AT}, value != 0);
    if (!other) continue;
    if (${synchronises ? "clw->has_acquired || (!is_local && clw->local_bytes && *(volatile __global uchar *)clw->acquired)" : "0"})
      clw_flag(clw, ${FLAGS.excused});
    else clw_fault(clw, site, 0, other, object->id, (at - object->base + done) / object->element, clw_in_group(clw, other) + 2 * (object->size > object->element));
    return;
  }
}`;
