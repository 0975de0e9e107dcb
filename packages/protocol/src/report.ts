import * as z from "zod";

/** Raw: a number, a text or a list of numbers. An integer above 2^53 is its decimal digits. */
const rawValue = z.union([z.number(), z.string(), z.boolean()]);
const value = z.union([rawValue, z.array(rawValue)]).nullable();

const entrySchema = z.looseObject({
  name: z.string(),
  /** The extension that provides the query; empty for a core one. */
  extension: z.string(),
  enumvalue: z.int(),
  /** With `details`, a list has its length here and a structure has null. */
  value,
  details: z.array(z.looseObject({ name: z.string(), detail: z.string().nullable(), value })).optional(),
  /** Why the query failed, such as `CL_INVALID_VALUE (-30)`. The value is then null. */
  error: z.string().optional(),
});
export type ReportEntry = z.infer<typeof entrySchema>;

const subjectSchema = z.looseObject({
  /** `version` is the packed `cl_version`, or 0 where the driver gives names only. */
  extensions: z.array(z.looseObject({ name: z.string(), version: z.int() })),
  info: z.array(entrySchema),
});

/** All that a device and its platform tell of themselves, in the layout of OpenCLCapsViewer's saved reports. */
export const reportSchema = z.looseObject({
  platform: subjectSchema,
  device: subjectSchema.extend({
    /** `flags` holds the `cl_mem_flags` of every access that the format supports. */
    imageformats: z.array(
      z.looseObject({ type: z.int(), channelorder: z.int(), channeltype: z.int(), flags: z.int() }),
    ),
    /** The lists of formats that the driver refused, by image type and access. */
    imageformaterrors: z.array(z.looseObject({ type: z.int(), flags: z.int(), error: z.string() })).optional(),
  }),
  environment: z
    .looseObject({ name: z.string(), version: z.string(), architecture: z.string(), reportversion: z.string() })
    .partial(),
});
export type Report = z.infer<typeof reportSchema>;
