import { childOf } from "../../tree/nodes.ts";
import type { Probe } from "../probe.ts";
import type { WatchedProgram } from "../program.ts";

/** Copies are numbered from 1, alike in all work-items of a group. An event becomes a set of them, a bit for each. */
const RUNTIME = `
typedef event_t clw_event;
#define event_t ulong

CLW ulong clw_begin_copy(CLW_STATE) {
  ulong bit = clw->idle ? 0 : 1UL << (++clw->copies % 64);
  clw->in_flight |= bit;
  return bit;
}

CLW void clw_wait(CLW_STATE, int count, __private ulong *events) {
  for (int at = 0; !clw->idle && at < count; at++) clw->in_flight &= ~events[at];
}

CLW int clw_is_unfinished(CLW_STATE, uint copy) {
  return copy > clw->copies || (clw->copies - copy < 64 && (clw->in_flight >> (copy % 64) & 1));
}`;

/** Which asynchronous copies have been waited for. Each is really made at once, and races as if it were not. */
export function copies(program: WatchedProgram): Probe {
  if (!program.hasCopies) return {};
  return {
    fields: "uint copies; ulong in_flight;",
    runtime: () => RUNTIME,

    copy(call, event, editor) {
      const real = editor.temporary("clw_event");
      return `(${real} = ${call("0")}, wait_group_events(1, &${real}), clw_begin_copy(clw) | (${event}))`;
    },

    rule(node, editor) {
      if (program.builtinOf(node) !== "wait_group_events") return undefined;
      const [count, events] = [1, 2].map((at) => editor.value(childOf(node, at)));
      // This barrier is for the shadows alone, and orders none of the user's accesses.
      return `(clw_wait(clw, ${count}, (__private ulong *)(${events})), barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE))`;
    },
  };
}
