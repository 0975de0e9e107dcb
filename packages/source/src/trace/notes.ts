// What a traced kernel and its host agree on. The notes are a header, the size of each object's elements, some words for
// each slot, and the cells. Past the limit, the second half of the cells is a ring. What is left out still leaves the
// latest cell of each slot, and so the variables, the loops' counts and the callers are known where the record goes on.
import { limits } from "@clplay/protocol/limits";

export const NOTES = {
  /** Plus one. With 0, nobody is traced. */
  item: 0,
  isOpen: 1,
  /** Cells that have been made, and those that have been kept. */
  made: 2,
  kept: 3,
  waiting: 4,
  mostMade: 5,
  isStopped: 6,
  firstLap: 7,
  lastLap: 8,
  hit: 9,
  /** Two 64-bit places: where the element starts and ends. */
  sought: 10,
  /** Plus one: the last to write it. */
  writer: 14,
  hasOtherWriters: 15,
  /** A bit for each buffer. */
  read: 16,
  written: 17,
} as const;

export const OBJECTS_WORD = 32;
export const MOST_OBJECTS = 4096;
export const SLOTS_WORD = OBJECTS_WORD + MOST_OBJECTS;

/** `waiting` is a list through all slots, of those whose `latest` is yet to be kept. */
export const SLOT = { action: 0, laps: 1, waiting: 2, latest: 4, evicted: 8 } as const;
export const SLOT_WORDS = 12;
/** What a slot does to the window within which cells are kept. */
export const ACTIONS = { nothing: 0, open: 1, close: 2, openForLaps: 3 } as const;

/** A tag, its number from 1 on, and 64 bits. The tag holds the slot, the object of a pointer, and flags. */
export const CELL_WORDS = 4;
export const SLOT_BITS = 18;
export const TAG = { outside: 2 ** 30, leftOut: 2 ** 31 } as const;
export const HALF_CELLS = limits.traceValues / 2;

export const cellsWord = (slots: number) => SLOTS_WORD + slots * SLOT_WORDS;

/** Places tell buffers apart by their top bits. Below those lies a byte's offset, or a pixel's packed coordinates. */
export const BUFFER_SHIFT = 58;
export const PIXEL_SHIFTS = [0, 28, 44];

/** The cells in their order. `head` is the notes up to the cells. */
export function cellsInOrder(head: Uint32Array, stream: Uint32Array): Uint32Array {
  const cells: Uint32Array[] = [];
  for (let at = SLOTS_WORD; at < head.length; at += SLOT_WORDS)
    for (const part of [at + SLOT.latest, at + SLOT.evicted])
      if (head[part + 1]) cells.push(head.subarray(part, part + CELL_WORDS));
  const all = new Uint32Array(stream.length + cells.length * CELL_WORDS);
  all.set(stream);
  for (const [at, cell] of cells.entries()) all.set(cell, stream.length + at * CELL_WORDS);
  const keys = new Float64Array(all.length / CELL_WORDS);
  for (let at = 0; at < keys.length; at++) keys[at] = (all[at * CELL_WORDS + 1] as number) * keys.length + at;
  const sorted = new Uint32Array(all.length);
  for (const [at, key] of keys.sort().entries())
    for (let word = 0; word < CELL_WORDS; word++)
      sorted[at * CELL_WORDS + word] = all[(key % keys.length) * CELL_WORDS + word] as number;
  return sorted;
}
