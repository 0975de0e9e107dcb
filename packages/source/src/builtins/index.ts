import { atomics } from "./atomics.ts";
import { collectives } from "./collectives.ts";
import { predefined } from "./constants.ts";
import { conversions } from "./conversions.ts";
import { deviceEnqueue } from "./device-enqueue.ts";
import { images } from "./images.ts";
import { integers } from "./integers.ts";
import { keywords } from "./keywords.ts";
import { math } from "./math.ts";
import { pipes } from "./pipes.ts";
import type { Builtin } from "./table.ts";
import { types } from "./types.ts";
import { workItems } from "./work-items.ts";

export { type Snippet, snippets } from "./snippets.ts";
export type { Builtin };

/** The names that OpenCL C 1.2 to 3.0 and the Khronos extensions define. */
export const builtins: ReadonlyMap<string, Builtin> = new Map(
  [
    keywords,
    types,
    predefined,
    workItems,
    math,
    integers,
    conversions,
    atomics,
    collectives,
    images,
    pipes,
    deviceEnqueue,
  ]
    .flat()
    .map((builtin) => [builtin.name, builtin]),
);
