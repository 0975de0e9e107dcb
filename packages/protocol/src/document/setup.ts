import * as z from "zod";

/** A number, `"nan"`, `"inf"`, `"-inf"` or a 64-bit integer in decimal. */
export const valueSchema = z.union(
  [z.number(), z.string().regex(/^(nan|-?inf|-?\d+)$/, 'expected a number, "nan", "inf", "-inf" or a decimal integer')],
  "expected a number, or a string that holds one",
);
export type Value = z.infer<typeof valueSchema>;

/** Vectors and arrays are lists, and a struct is a list or an object of its fields. */
export type NestedValue = Value | NestedValue[] | { [field: string]: NestedValue };
export const nestedValue: z.ZodType<NestedValue, NestedValue> = z.lazy(() =>
  z.union(
    [valueSchema, z.array(nestedValue), z.record(z.string(), nestedValue)],
    'expected a number, "nan", "inf", "-inf", a decimal integer, a list or an object',
  ),
);

const size = z.union([z.int().nonnegative(), z.string().min(1)], "expected a whole number or an expression");
export type Size = z.infer<typeof size>;
export const sizesSchema = z.array(size).min(1).max(3);

export const defineName = z.string().regex(/^[A-Za-z_]\w*(\([\w, .]*\))?$/, "a define's name is a C identifier");
export const defineValue = z.union(
  [z.string().regex(/^[^\r\n\0]*$/, "a define's value is one line"), z.number()],
  "expected text or a number",
);
export const definesSchema = z.record(defineName, defineValue);

export const deviceHintSchema = z.looseObject({ platform: z.string().optional(), name: z.string().optional() });
export type DeviceHint = z.infer<typeof deviceHintSchema>;

export const dataFormats = ["raw", "npy", "csv", "png"] as const;
export type DataFormat = (typeof dataFormats)[number];

const initSchema = z.discriminatedUnion("kind", [
  z.looseObject({ kind: z.literal("zero") }),
  z.looseObject({ kind: z.literal("constant"), value: nestedValue }),
  z.looseObject({ kind: z.literal("ramp"), start: valueSchema.optional(), step: valueSchema.optional() }),
  z.looseObject({
    kind: z.literal("random"),
    seed: z.uint32().optional(),
    min: valueSchema.optional(),
    max: valueSchema.optional(),
    /** A float takes one of 2^bits evenly spaced values. */
    bits: z.int().min(1).max(24).optional(),
  }),
  z.looseObject({ kind: z.literal("values"), values: z.array(nestedValue) }),
  z.looseObject({ kind: z.literal("file"), file: z.string(), format: z.enum(dataFormats).optional() }),
]);
export type Init = z.infer<typeof initSchema>;

export const addressingModes = ["none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"] as const;
export const filterModes = ["nearest", "linear"] as const;
const samplerSchema = z.looseObject({
  normalized: z.boolean().optional(),
  addressing: z.enum(addressingModes).optional(),
  filter: z.enum(filterModes).optional(),
});
export type Sampler = z.infer<typeof samplerSchema>;

const argumentKinds = ["buffer", "value", "expr", "file", "localBytes", "sampler"] as const;
const argumentSchema = z
  .looseObject({
    name: z.string().optional(),
    /** `null` is a NULL pointer. */
    buffer: z.string().nullable().optional(),
    /** Where in the buffer the pointer starts, in the buffer's elements. A NULL pointer keeps it, and does not use it. */
    offset: size.optional(),
    value: nestedValue.optional(),
    expr: z.string().optional(),
    /** A data file that holds one value. */
    file: z.string().optional(),
    format: z.enum(dataFormats).optional(),
    localBytes: size.optional(),
    sampler: samplerSchema.optional(),
    /** A value's type, for a binary whose driver does not tell it. */
    type: z.string().optional(),
  })
  .refine(
    (argument) => argumentKinds.filter((kind) => argument[kind] !== undefined).length === 1,
    `an argument has exactly one of ${argumentKinds.join(", ")}`,
  )
  .refine(({ buffer, offset }) => offset === undefined || buffer !== undefined, "an offset needs a buffer");
export type Argument = z.infer<typeof argumentSchema>;

export const launchSchema = z.looseObject({
  kernel: z.string().min(1),
  global: sizesSchema.optional(),
  local: sizesSchema.optional(),
  offset: sizesSchema.optional(),
  args: z.array(argumentSchema).optional(),
});
export type Launch = z.infer<typeof launchSchema>;

export const toleranceSchema = z.object({
  abs: z.number().nonnegative().optional(),
  rel: z.number().nonnegative().optional(),
  ulp: z.number().nonnegative().optional(),
});
export type Tolerance = z.infer<typeof toleranceSchema>;

export const expectKinds = ["values", "file", "reference", "device"] as const;
const expectSchema = z
  .looseObject({
    values: z.array(nestedValue).optional(),
    file: z.string().optional(),
    format: z.enum(dataFormats).optional(),
    reference: z.array(launchSchema).min(1).optional(),
    /** With either of these, the reference is a program of its own. */
    source: z.string().min(1).optional(),
    defines: definesSchema.optional(),
    device: deviceHintSchema.optional(),
    ...toleranceSchema.shape,
  })
  .refine(
    (expect) => expectKinds.filter((kind) => expect[kind] !== undefined).length === 1,
    `expect has exactly one of ${expectKinds.join(", ")}`,
  )
  .refine(
    ({ reference, source, defines }) => reference ?? !(source ?? defines),
    "a source and defines need a reference",
  );
export type Expect = z.infer<typeof expectSchema>;

/** Whether its reference is built apart from the program that it checks. */
export const hasOwnProgram = (expect?: Expect) => (expect?.source ?? expect?.defines) !== undefined;

/** The reference launches that are of the checked program's own kernels. */
export const referenceWithin = (expect?: Expect) => (hasOwnProgram(expect) ? undefined : expect?.reference);

export const channelOrders = ["R", "A", "RG", "RA", "RGBA", "BGRA", "ARGB", "INTENSITY", "LUMINANCE"] as const;
export const channelTypes = [
  "FLOAT",
  "HALF_FLOAT",
  "UNORM_INT8",
  "UNORM_INT16",
  "SNORM_INT8",
  "SNORM_INT16",
  "UNSIGNED_INT8",
  "UNSIGNED_INT16",
  "UNSIGNED_INT32",
  "SIGNED_INT8",
  "SIGNED_INT16",
  "SIGNED_INT32",
] as const;
/** Each is the middle of a type's name, as in `image1d_array_t`. A plain 2D or 3D image needs none: its shape tells. */
export const imageKinds = ["1d", "1d_buffer", "1d_array", "2d_array"] as const;
export type ImageKind = (typeof imageKinds)[number];
export const imageTypes = ["2d", "3d", ...imageKinds].map((kind) => `image${kind}_t`);
const imageFormatSchema = z.looseObject({
  order: z.enum(channelOrders),
  channelType: z.enum(channelTypes),
  kind: z.enum(imageKinds).optional(),
});
export type ImageFormat = z.infer<typeof imageFormatSchema>;

/** Pictures with one 32-bit integer for each pixel. */
export const packedViews = ["rgba", "argb"] as const;
export const views = ["table", "line", "scatter", "heatmap", "image", ...packedViews] as const;
export const isPacked = (view?: string) => packedViews.some((packed) => packed === view);
export type View = (typeof views)[number];

export const bufferSchema = z.looseObject({
  type: z.string().min(1).optional(),
  count: size.optional(),
  /** Width, height and depth: an image's size, with an array's layers last, or how a buffer is drawn. */
  shape: sizesSchema.optional(),
  image: imageFormatSchema.optional(),
  init: initSchema.optional(),
  expect: expectSchema.optional(),
  view: z.enum(views).optional(),
  /** Without `init` or `image`, these are proposed too, as for a buffer that the document does not have. */
  propose: z.boolean().optional(),
});
export type BufferSpec = z.infer<typeof bufferSchema>;

export const setupSchema = z.object({ buffers: z.record(z.string(), bufferSchema), launches: z.array(launchSchema) });
/** What a run needs beside the program. */
export type Setup = z.infer<typeof setupSchema>;

export const stepsSchema = size;
