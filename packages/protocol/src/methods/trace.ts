import * as z from "zod";
import { diagnosticSchema } from "../diagnostic.ts";
import { setupSchema, valueSchema } from "../document/setup.ts";
import { bytesSchema, method } from "./method.ts";
import { planParams } from "./run.ts";
import { type TraceTable, traceEventKinds } from "./trace-table.ts";

const index = z.int().nonnegative();
const coordinates = z.array(index).min(1).max(3);

/** Which work-item: by its global id, or as the last to write an element. With neither, the first. */
const choiceSchema = z.object({
  item: coordinates.optional(),
  /** The launches of the document count from 0, and those of its references follow. */
  launch: index.optional(),
  step: index.optional(),
  /** `index` has one number, or one for each of the buffer's dimensions. `slot` is one scalar of that element. */
  element: z.object({ buffer: z.string(), index: coordinates, slot: index.optional() }).optional(),
  /** Keeps only the steps of one line or, of the loop at that line, some iterations, which count from 1. */
  aim: z
    .object({
      file: z.string().optional(),
      line: z.int().positive(),
      iterations: z.tuple([z.int().positive(), z.int().positive()]).optional(),
    })
    .optional(),
});
export type TraceChoice = z.infer<typeof choiceSchema>;

/** A vector or an array is a list, a struct an object, and a pointer text such as `a + 17`. Null is unknown. */
export type TracedValue = number | string | boolean | null | TracedValue[] | { [field: string]: TracedValue };
const tracedValueSchema = z.custom<TracedValue>();

const stepSchema = z.object({
  file: z.string().optional(),
  line: z.int().optional(),
  function: z.string(),
  /** Of each loop around it, through all callers, the outermost first. */
  iterations: z.array(z.int()),
  /** The last value of each name among the events. */
  values: z.record(z.string(), tracedValueSchema),
  events: z.array(
    z.object({
      kind: z.enum(traceEventKinds),
      name: z.string(),
      value: tracedValueSchema,
      /** Set for an access outside its object. */
      outside: z.literal(true).optional(),
    }),
  ),
  /** Set where steps before it were left out. */
  afterGap: z.literal(true).optional(),
});
export type TraceStep = z.infer<typeof stepSchema>;

const tracedSchema = z.object({
  device: z.string(),
  kernel: z.string(),
  item: z.array(z.int()),
  launch: z.int(),
  step: z.int(),
  /** The element that it was chosen by, with its values after the traced launch. */
  element: z.object({ name: z.string(), values: z.array(valueSchema) }).optional(),
  /** Whether the record was past its limit, or the work-item was stopped. */
  truncated: z.literal(true).optional(),
  /** What the record lacks, and where it may differ from a run. */
  diagnostics: z.array(diagnosticSchema),
  setup: setupSchema,
});
export type Traced = z.infer<typeof tracedSchema>;

const recordedSchema = tracedSchema.extend({
  table: z.custom<TraceTable>(),
  /** The size of each object's elements on the device. */
  elementSizes: z.array(z.int()),
  /** The numbers of two cells: the last write to the element, and the last one before the limit's gap. */
  hit: z.int().optional(),
  cutAfter: z.int().optional(),
  bytes: bytesSchema,
});
export type RecordedTrace = z.infer<typeof recordedSchema>;

const traceParams = planParams.extend({
  ...choiceSchema.shape,
  /** With `false`, proposed arguments are not fitted, as in such a run. */
  watch: z.boolean().optional(),
  /** The run whose element was chosen. The trace says if it ends with another value. */
  runId: z.string().optional(),
});

export const traceMethods = {
  trace: method(traceParams, tracedSchema.extend({ steps: z.array(stepSchema) })),
  /** The same as the device wrote it, which is many times smaller. */
  record: method(traceParams, recordedSchema),
};
