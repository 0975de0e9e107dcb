import {
  ACTIONS,
  BUFFER_SHIFT,
  CELL_WORDS,
  cellsWord,
  HALF_CELLS,
  NOTES,
  OBJECTS_WORD,
  SLOT,
  SLOT_BITS,
  SLOT_WORDS,
  SLOTS_WORD,
  TAG,
} from "../../trace/notes.ts";
import { LOST_OBJECT, NULL_OBJECT } from "../record.ts";

export const FIELDS = "uint traces; ulong sought, sought_end;";

export const START = `clw->traces = clw->item + 1 == clw->notes[${NOTES.item}];
clw->sought = ((__global ulong *)clw->notes)[${NOTES.sought / 2}]; clw->sought_end = ((__global ulong *)clw->notes)[${NOTES.sought / 2 + 1}];`;

/** One work-item writes all cells, so none of that needs an atomic. The others pay for one test at each site. */
export const runtime = (slots: number) => `
#define CLW_TRACES (clw->traces && !clw->idle)
#define CLW_SLOT(tag) (notes + ${SLOTS_WORD} + ((tag) & ${2 ** SLOT_BITS - 1}) * ${SLOT_WORDS})
#define CLW_CELL(words) (*(__global uint4 *)(words))

CLW_COLD void clw_append(__global uint *notes, uint4 cell) {
  uint count = notes[${NOTES.kept}]++;
  __global uint *place = notes + ${cellsWord(slots)} + ${CELL_WORDS} * (count < ${HALF_CELLS} ? count : ${HALF_CELLS} + count % ${HALF_CELLS});
  if (count >= ${2 * HALF_CELLS}) CLW_CELL(CLW_SLOT(place[0]) + ${SLOT.evicted}) = CLW_CELL(place) | (uint4)(${TAG.leftOut}u, 0, 0, 0);
  CLW_CELL(place) = cell;
}

CLW_COLD int clw_note(__global uint *notes, uint stop, uint tag, ulong bits) {
  if (stop || notes[${NOTES.made}] == notes[${NOTES.mostMade}]) return notes[${NOTES.isStopped}] = 1;
  __global uint *slot = CLW_SLOT(tag);
  uint4 cell = (uint4)(tag, ++notes[${NOTES.made}], (uint)bits, (uint)(bits >> 32));
  uint action = slot[${SLOT.action}];
  if (action == ${ACTIONS.openForLaps}) notes[${NOTES.isOpen}] = bits >= notes[${NOTES.firstLap}] && bits <= notes[${NOTES.lastLap}];
  else if (action) notes[${NOTES.isOpen}] = action == ${ACTIONS.open};
  if (!notes[${NOTES.isOpen}]) {
    if (!slot[${SLOT.latest + 1}]) CLW_SLOT(notes[${NOTES.waiting}]++)[${SLOT.waiting}] = tag;
    CLW_CELL(slot + ${SLOT.latest}) = cell | (uint4)(${TAG.leftOut}u, 0, 0, 0);
    return 0;
  }
  while (notes[${NOTES.waiting}]) {
    __global uint *latest = CLW_SLOT(CLW_SLOT(--notes[${NOTES.waiting}])[${SLOT.waiting}]) + ${SLOT.latest};
    clw_append(notes, CLW_CELL(latest));
    latest[1] = 0;
  }
  clw_append(notes, cell);
  return 0;
}
#define CLW_NOTE(tag, bits) clw_note(clw->notes, clw->stop, tag, bits)

CLW_COLD int clw_note_address(__global uint *notes, uint stop, uint tag, uint id, uint element, ulong offset) {
  notes[${OBJECTS_WORD} + id] = element;
  return clw_note(notes, stop, tag | id << ${SLOT_BITS}, offset);
}

CLW int clw_note_pointer(CLW_STATE, uint tag, clw_object object, ulong at) {
  uint id = !at && object.id == ${LOST_OBJECT} ? ${NULL_OBJECT} : object.id;
  return clw_note_address(clw->notes, clw->stop, tag, id, object.element, at - object.base);
}

CLW int clw_note_access(CLW_STATE, uint slot, CLW_OBJECT object, ulong at, int is_within) {
  if (CLW_TRACES) clw_note_pointer(clw, slot | (is_within ? 0 : ${TAG.outside}), *object, at);
  return is_within;
}

CLW_COLD int clw_note_lap(__global uint *notes, uint stop, uint slot) {
  return clw_note(notes, stop, slot, ++CLW_SLOT(slot)[${SLOT.laps}]);
}

CLW_COLD int clw_note_loop(__global uint *notes, uint stop, uint slot, uint lap) {
  CLW_SLOT(lap)[${SLOT.laps}] = 0;
  return clw_note(notes, stop, slot, 0);
}

CLW_COLD void clw_found(volatile __global uint *notes, uint item, uint traces) {
  uint last = atomic_xchg(notes + ${NOTES.writer}, item + 1);
  if (last && last != item + 1) notes[${NOTES.hasOtherWriters}] = 1;
  if (traces) notes[${NOTES.hit}] = notes[${NOTES.made}];
}

/* Tells which buffers are read and written, and who writes the sought element. An atomic's reads are 2. */
CLW int clw_touch(CLW_STATE, CLW_OBJECT object, ulong offset, ulong bytes, int reads, int writes) {
  if (!object->touches) return 0;
  uint bit = 1u << (uint)(object->touches >> ${BUFFER_SHIFT});
  if (reads && bit & ~clw->notes[${NOTES.read}]) atomic_or(clw->notes + ${NOTES.read}, bit);
  if ((writes || reads > 1) && bit & ~clw->notes[${NOTES.written}]) atomic_or(clw->notes + ${NOTES.written}, bit);
  ulong place = object->touches + offset;
  if (writes && place < clw->sought_end && place + bytes > clw->sought) clw_found(clw->notes, clw->item, clw->traces);
  return 0;
}`;
