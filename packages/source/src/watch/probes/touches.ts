import { bytesOfNumber, grainOf } from "../../tree/types.ts";
import type { Probe } from "../probe.ts";
import type { WatchedProgram } from "../program.ts";
import { SPARE_WORD } from "../record.ts";

/** A cell holds the length of the longest access that starts in it, up to this. */
const LONGEST = 128;
const COARSEST_GRAIN = 16;

const runtime = (grain: number) => `
CLW_COLD void clw_tally_long(__global uchar *cell, ulong bytes) {
  for (ulong done = 0; done < bytes; done += ${LONGEST}) cell[done / ${grain}] = min(bytes - done, ${LONGEST}UL);
}

CLW int clw_tally(CLW_STATE, CLW_OBJECT object, ulong at, ulong bytes) {
  ulong place = object->touches ? (object->touches + at - object->base) / ${grain} : ${4 * SPARE_WORD};
  __global uchar *cell = (__global uchar *)clw->record + place;
  if (bytes > ${LONGEST}) { if (object->touches) clw_tally_long(cell, bytes); }
  else if (bytes && *cell < bytes) *cell = bytes;
  return 1;
}`;

/** Which bytes of the buffers are read or written. It comes after the bounds, so that only sound accesses count. */
export function touches(program: WatchedProgram): Probe {
  program.touchGrain = COARSEST_GRAIN;
  return {
    runtime: () => runtime(program.touchGrain),

    guard({ type, at, bytes, object, variable }) {
      if (variable || type.space === "local" || type.space === "private") return undefined;
      program.touchGrain = Math.min(program.touchGrain, type.kind === "number" ? bytesOfNumber(type) : grainOf(type));
      return `clw_tally(clw, &${object}, (ulong)${at}, ${bytes})`;
    },
  };
}
