import type { ValueType } from "./value-types.ts";

/** In the order shown. */
export const groups = [
  "Platform",
  "Device",
  "Language and compiler",
  "Compute",
  "Memory",
  "Arithmetic",
  "Atomics",
  "Images",
  "Queues",
  "Pipes",
  "Partitioning",
  "Sharing",
] as const;
export type Group = (typeof groups)[number];

export type Subject = "platform" | "device";
/** An OpenCL version, or an extension. */
export type Need = `${number}.${number}` | `cl_${string}`;

export interface Query {
  name: string;
  enumvalue: number;
  type: ValueType;
  label: string;
  group: Group;
  subject: Subject;
  /** Any one of these is enough. */
  needs: Need[];
}

type Line = [name: `CL_${string}`, enumvalue: number, type: ValueType, label: string];

export const isExtension = (need: Need) => need.startsWith("cl_");

/** The queries that a version or an extension brings. */
export const broughtBy = (needs: Need | Need[], lines: Partial<Record<Group, Line[]>>): Query[] =>
  groups.flatMap((group) =>
    (lines[group] ?? []).map(([name, enumvalue, type, label]) => ({
      name,
      enumvalue,
      type,
      label,
      group,
      subject: name.startsWith("CL_PLATFORM_") ? "platform" : "device",
      needs: [needs].flat(),
    })),
  );
