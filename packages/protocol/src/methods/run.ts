import * as z from "zod";
import { diagnosticSchema } from "../diagnostic.ts";
import { channelOrders, setupSchema, toleranceSchema, valueSchema, views } from "../document/setup.ts";
import { limits } from "../limits.ts";
import { checkSchema, verdictSchema } from "../verdict.ts";
import { buildResultSchema } from "./build.ts";
import { layoutSchema } from "./layout.ts";
import { bytesSchema, method, programParams, textEvent } from "./method.ts";

const bufferInfoSchema = z.object({
  layout: layoutSchema,
  count: z.int(),
  shape: z.array(z.int()).optional(),
  /** Set for an image. */
  order: z.enum(channelOrders).optional(),
  /** Set for an image whose integer channels stand for fractions. */
  normalized: z.boolean().optional(),
  view: z.enum(views).optional(),
  /** Whether a kernel's signature lets it write the buffer. */
  writable: z.boolean(),
});
export type BufferInfo = z.infer<typeof bufferInfoSchema>;

const comparisonSchema = z.object({
  ok: z.boolean(),
  against: z.string(),
  mismatches: z.int(),
  /** Indices are those of the flat values. */
  first: z.array(z.object({ index: z.int(), actual: valueSchema, expected: valueSchema })),
  /** Against a reference kernel or an `expect.device`: how many values neither side changed, if any. */
  unchanged: z.int().optional(),
  /** Why it says nothing of the values. Only `sizes` also makes `ok` false. */
  inconclusive: z.enum(["unwritten", "nans", "itself", "sizes"]).optional(),
});
export type Comparison = z.infer<typeof comparisonSchema>;

const statsSchema = z.object({
  min: valueSchema,
  max: valueSchema,
  mean: valueSchema,
  nans: z.int(),
  /** Where there are infinities among other numbers: the range of those others. */
  finite: z.object({ min: z.number(), max: z.number() }).optional(),
});
export type Stats = z.infer<typeof statsSchema>;

/** What the kernels did to a buffer. With `toNaN`, every value that they changed is NaN. */
const changeSchema = z.enum(["nothing", "toNaN", "values"]);
export type Change = z.infer<typeof changeSchema>;

const bufferResultSchema = bufferInfoSchema.extend({
  values: z.array(valueSchema),
  truncated: z.literal(true).optional(),
  stats: statsSchema,
  changed: changeSchema,
  check: comparisonSchema.optional(),
});
export type BufferResult = z.infer<typeof bufferResultSchema>;

export const timingSchema = z.object({
  medianMs: z.number(),
  minMs: z.number(),
  maxMs: z.number(),
  /** The distance between the quartiles. */
  spreadMs: z.number(),
  count: z.int(),
});
export type Timing = z.infer<typeof timingSchema>;

/** The host's `clock` stands in for a driver's `profiling` stamps where they disagree with it. */
export const timedBySchema = z.enum(["profiling", "clock"]);
export type TimedBy = z.infer<typeof timedBySchema>;

export const launchResultSchema = timingSchema.extend({
  kernel: z.string(),
  global: z.array(z.number()),
  local: z.array(z.number()).optional(),
  /** The bytes of its buffers that it read or wrote, each counted once. Missing where they are not known. */
  bytes: z.number().optional(),
  gigabytesPerSecond: z.number().optional(),
  /** Known once the same run has been profiled. */
  gigaflopsPerSecond: z.number().optional(),
  /** Where the samples are steps, which may differ in their work. */
  meanStepMs: z.number().optional(),
});
export type LaunchResult = z.infer<typeof launchResultSchema>;

/** How much of the launched kernels and their helpers the watched work-items reached. */
const coverageSchema = z.object({
  statements: z.int(),
  reached: z.int(),
  /** Whether some work-groups or steps were not watched. */
  isSample: z.boolean(),
  unreachedLines: z.array(z.object({ file: z.string(), line: z.int() })),
});
export type Coverage = z.infer<typeof coverageSchema>;

const comparisonsSchema = z.object({ ok: z.boolean(), buffers: z.record(z.string(), comparisonSchema) });

export const runResultSchema = z.object({
  device: z.string(),
  ok: z.boolean(),
  verdict: verdictSchema,
  checks: z.array(checkSchema),
  /** Missing where the kernels did not finish. */
  runId: z.string().optional(),
  output: z.string(),
  diagnostics: z.array(diagnosticSchema.extend({ stage: z.enum(["build", "run"]) })),
  launches: z.array(launchResultSchema),
  /** Of several launches or steps: the time of all launches together. Of steps, it is their `meanMs` that counts. */
  total: timingSchema.extend({ meanMs: z.number().optional() }).optional(),
  timedBy: timedBySchema.optional(),
  /** The program's kernels that no launch ran. */
  notRun: z.array(z.string()).optional(),
  transfers: z.object({ uploadMs: z.number(), downloadMs: z.number() }).optional(),
  buffers: z.record(z.string(), bufferResultSchema),
  /** The buffers and launches that ran, with all that was proposed filled in. */
  setup: setupSchema.optional(),
  coverage: coverageSchema.optional(),
  build: buildResultSchema.extend({ buildId: z.string() }),
  /** In a run on several devices: how its buffers compare with those of the device `reference`. */
  agreement: comparisonsSchema.extend({ reference: z.string() }).optional(),
});
export type RunResult = z.infer<typeof runResultSchema>;

export const planParams = programParams.extend({
  /** Proposes anew whatever no longer fits the kernels, in place of refusing it. */
  adapt: z.boolean().optional(),
});

const progressSchema = z.object({ phase: z.string(), done: z.number(), total: z.number() });
export type Progress = z.infer<typeof progressSchema>;

const place = { runId: z.string(), buffer: z.string() };
const index = z.int().nonnegative();

export const runParams = planParams.extend({
  /** With `false`, the kernels' accesses are not held against their bounds. */
  watch: z.boolean().optional(),
  /** Timed repeats; the default depends on how long one takes. */
  repeats: index.max(10_000).optional(),
  values: index.max(limits.previewValues).optional(),
});

const hostLanguageSchema = z.enum(["c", "python"]);
export type HostLanguage = z.infer<typeof hostLanguageSchema>;

export const runEvents = {
  log: textEvent,
  output: textEvent,
  progress: progressSchema,
  /** What has been found so far. */
  findings: z.object({ diagnostics: z.array(diagnosticSchema) }),
  /** The first buffer that has a `view`, between steps. */
  frame: z.object({ step: z.int(), buffer: z.string(), info: bufferInfoSchema, bytes: bytesSchema }),
};

export const runMethods = {
  plan: method(planParams, setupSchema),
  /** A host program that does the same run. `diagnostics` tell how its proposals were fitted. */
  export: method(
    runParams.omit({ repeats: true, values: true }).extend({
      to: hostLanguageSchema.optional(),
      /** Large data then stays out of the text, and `bytes` is a ZIP of the program and its files. */
      archive: z.boolean().optional(),
    }),
    z.object({
      name: z.string(),
      text: z.string(),
      diagnostics: z.array(diagnosticSchema).optional(),
      bytes: bytesSchema.optional(),
    }),
  ),
  run: method(
    runParams.extend({
      /** Also looks for races, uninitialised reads, barrier divergence and faults of alignment and arithmetic. */
      check: z.boolean().optional(),
      frames: z.boolean().optional(),
    }),
    runResultSchema,
    runEvents,
  ),
  /** Runs on each device in turn, and holds each against the first whose kernels finished. */
  runOnDevices: method(
    runParams
      .omit({ device: true })
      .extend({ devices: z.array(z.string()).min(1).max(64), tolerance: toleranceSchema.optional() }),
    z.object({ results: z.array(runResultSchema) }),
    { log: textEvent.extend({ device: z.string() }), result: z.object({ result: runResultSchema }) },
  ),
  /** Elements as the device lays them out: `rows` runs that start `rowStep` apart, each of `count` that lie `step` apart. */
  read: method(
    z.object({
      ...place,
      first: index,
      count: index,
      step: index.min(1).optional(),
      rows: index.min(1).max(8192).optional(),
      rowStep: index.optional(),
      /** Of a failed check. `wrong` has a byte for each value, and `expected` holds where that is 1. */
      part: z.enum(["wrong", "expected"]).optional(),
    }),
    z.object({ bytes: bytesSchema }),
  ),
  /** For each bucket of elements and each slot, the least and the greatest value, as doubles. */
  envelope: method(
    z.object({ ...place, first: index, count: index.min(1), buckets: index.min(1).max(8192) }),
    z.object({ bytes: bytesSchema }),
  ),
  /** Compares the buffers that two runs wrote. With no tolerance given, floats may differ as devices do. */
  compare: method(
    z.object({ runId: z.string(), against: z.string(), tolerance: toleranceSchema.optional() }),
    comparisonsSchema,
  ),
};
