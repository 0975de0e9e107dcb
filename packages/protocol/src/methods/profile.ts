import * as z from "zod";
import { diagnosticSchema } from "../diagnostic.ts";
import { method } from "./method.ts";
import { launchResultSchema, planParams, runEvents, runParams, runResultSchema } from "./run.ts";

export const spaces = ["global", "image", "constant", "local", "private"] as const;
const trafficSchema = z.partialRecord(z.enum(spaces), z.object({ read: z.number(), written: z.number() }));
export type Traffic = z.infer<typeof trafficSchema>;

const modelled = {
  /** In global memory: the sectors of one request, and the fewest that its bytes could lie in. */
  sectorsPerRequest: z.number().optional(),
  leastSectors: z.number().optional(),
  /** In local memory: 1 is no conflict. */
  bankWays: z.number().optional(),
};

const accessSchema = z.object({
  ...modelled,
  text: z.string(),
  space: z.enum(["global", "local"]),
  writes: z.boolean(),
  requests: z.number(),
  /** A typical request: each lane's offset from the start of the lowest sector or word, or null for an idle one. */
  example: z.object({ bytes: z.int(), offsets: z.array(z.number().nullable()) }),
});
export type AccessProfile = z.infer<typeof accessSchema>;

const operations = {
  flops: z.number(),
  /** Those of `flops` that are in double precision. */
  doubleFlops: z.number(),
  /** Results of the other math functions. */
  functions: z.number(),
  bytesBySpace: trafficSchema,
};

const lineSchema = z.object({
  file: z.string(),
  line: z.int(),
  executions: z.number(),
  ...operations,
  ...modelled,
  /** At a branch or a loop: the mean number of lanes that run its code together. */
  activeLanes: z.number().optional(),
  accesses: z.array(accessSchema),
});
export type LineProfile = z.infer<typeof lineSchema>;

/** Over all steps. */
const countsSchema = z.object({
  kernel: z.string(),
  steps: z.int(),
  ...operations,
  bytesRead: z.number(),
  bytesWritten: z.number(),
  isExact: z.boolean(),
  /** Why they are not. */
  doubt: z.string().optional(),
});
export type Counts = z.infer<typeof countsSchema>;

const adviceSchema = z.object({
  kind: z.enum(["stride", "reuse", "bankConflict", "divergence", "double", "fewGroups", "smallGroups"]),
  ...diagnosticSchema.pick({ file: true, line: true, message: true }).shape,
  cure: z.string(),
});
export type Advice = z.infer<typeof adviceSchema>;

const boundSchema = z.object({
  kind: z.enum(["launch", "arithmetic", "memory", "cache", "neither"]),
  message: z.string(),
  /** The least time that its flops, and its buffers' bytes, take at the peaks, as parts of the measured time. */
  arithmeticShare: z.number(),
  memoryShare: z.number(),
  fitsCache: z.boolean(),
});
export type Bound = z.infer<typeof boundSchema>;

const profiledLaunchSchema = launchResultSchema.extend({
  ...countsSchema.shape,
  groups: z.number(),
  sampledItems: z.int(),
  lines: z.array(lineSchema),
  /** The weightiest first. */
  advice: z.array(adviceSchema),
  bound: boundSchema.optional(),
});
export type ProfiledLaunch = z.infer<typeof profiledLaunchSchema>;

export const peaksSchema = z.object({
  gigabytesPerSecond: z.number().positive(),
  gigaflopsPerSecond: z.number().positive(),
  doubleGigaflopsPerSecond: z.number().positive().optional(),
  /** The time of a kernel that does nothing, and that from its enqueueing until the host knows of its end. */
  launchMs: z.number().nonnegative(),
  roundTripMs: z.number().nonnegative(),
  cacheBytes: z.number().nonnegative(),
  /** Where the device tells them. */
  lanes: z.int().positive().optional(),
  banks: z.int().positive().optional(),
  /** Whether a CPU device had to share its cores with other programs. */
  wasBusy: z.boolean().optional(),
  measuredAt: z.iso.datetime(),
});
export type Peaks = z.infer<typeof peaksSchema>;

/** The GPU for which sectors, bank conflicts and lanes are worked out. */
const modelSchema = z.object({ lanes: z.int(), banks: z.int(), bankBytes: z.int(), sectorBytes: z.int() });
export type LaneModel = z.infer<typeof modelSchema>;

/** Settings for a run that is large enough to judge. */
const largerSchema = z.object({
  defines: z.record(z.string(), z.string()).optional(),
  global: z.array(z.number()).optional(),
});
export type Larger = z.infer<typeof largerSchema>;

/** It has no launches where it could not be made. */
const profileResultSchema = runResultSchema.extend({
  launches: z.array(profiledLaunchSchema),
  model: modelSchema.optional(),
  peaks: peaksSchema.optional(),
  larger: largerSchema.optional(),
});
export type ProfileResult = z.infer<typeof profileResultSchema>;

export const profileMethods = {
  profile: method(
    runParams.omit({ watch: true }).extend({ remeasure: z.boolean().optional() }),
    profileResultSchema,
    runEvents,
  ),
  /** Counts alone. The user's own program is not run. */
  count: method(planParams, z.object({ buildId: z.string(), launches: z.array(countsSchema) })),
};
