import { scalars } from "@clplay/experiment/data";
import type { Layout, ScalarName } from "@clplay/protocol";

/** Scalars of one type that lie side by side: a field, a vector or an array. */
export interface Member {
  /** Empty where it is the whole element. */
  path: string;
  scalar: ScalarName;
  offset: number;
  firstSlot: number;
  length: number;
}

const COMPONENT = /(\[\d+\])*((^|\.)([xyzw]|s[\da-f]))?$/;

export function membersOf({ slots }: Layout): Member[] {
  const members: Member[] = [];
  for (const [firstSlot, { path, scalar, offset }] of slots.entries()) {
    const last = members.at(-1);
    const stem = path.replace(COMPONENT, "");
    const follows = last?.scalar === scalar && last.offset + last.length * scalars[scalar].size === offset;
    if (follows && slots[last.firstSlot]?.path.replace(COMPONENT, "") === stem)
      Object.assign(last, { path: stem, length: last.length + 1 });
    else members.push({ path, scalar, offset, firstSlot, length: 1 });
  }
  return members;
}
