import * as z from "zod";
import { diagnosticSchema } from "../diagnostic.ts";
import { setupSchema } from "../document/setup.ts";
import { layoutSchema } from "./layout.ts";
import { bytesSchema, method, programParams, textEvent } from "./method.ts";
import { usageSchema } from "./usage.ts";

const parameterSchema = z.object({
  name: z.string(),
  /** As the driver spells it, such as `float4*` or `image2d_t`. */
  type: z.string(),
  /** The name by which the source knows an image's or a sampler's type, if it has one of its own. */
  typedef: z.string().optional(),
  space: z.enum(["global", "constant", "local", "private"]),
  access: z.enum(["read_only", "write_only", "read_write", "none"]),
  const: z.boolean(),
});
export type Parameter = z.infer<typeof parameterSchema>;

export const kernelSchema = z.object({
  name: z.string(),
  parameterCount: z.int(),
  /** Missing where the driver keeps no argument names, as some do for a loaded binary. */
  parameters: z.array(parameterSchema).optional(),
  workGroupSize: z.number(),
  preferredMultiple: z.number(),
  requiredWorkGroupSize: z.array(z.number()).optional(),
  localMemoryBytes: z.number(),
  privateMemoryBytes: z.number(),
  registers: z.int().optional(),
  spillStoreBytes: z.int().optional(),
  spillLoadBytes: z.int().optional(),
});
export type Kernel = z.infer<typeof kernelSchema>;

export const buildResultSchema = z.object({
  file: z.string(),
  device: z.string(),
  ok: z.boolean(),
  /** The OpenCL status, or null where the driver gave none: it crashed, hung or was never asked. */
  status: z.int().nullable(),
  options: z.string(),
  /** The defines, where they went before the source and not into the options. */
  defineLines: z.array(z.string()).optional(),
  log: z.string(),
  kernels: z.array(kernelSchema),
  diagnostics: z.array(diagnosticSchema),
  /** The driver's time, also when the answer came from the cache. */
  buildMs: z.number(),
  cached: z.boolean(),
});
export type BuildResult = z.infer<typeof buildResultSchema>;

export const binaryRecordSchema = z.looseObject({
  platform: z.string(),
  device: z.string(),
  driverVersion: z.string(),
  options: z.string(),
  source: z.string(),
  sourceSha256: z.string(),
  binarySha256: z.string(),
  kernels: z.array(kernelSchema).optional(),
  /** Of the structs and typedefs that its kernels take. */
  layouts: z.array(layoutSchema).optional(),
  /** By kernel: what its launch and arguments are proposed from. A form that this clplay does not know counts as none. */
  usages: z.record(z.string(), usageSchema).optional().catch(undefined),
  /** The launches that the user had set, without data and checks. They hold where a document of the binary has none. */
  setup: setupSchema.optional().catch(undefined),
});
/** Where a binary came from; it is saved beside the binary. */
export type BinaryRecord = z.infer<typeof binaryRecordSchema>;

/** `className` has its namespace, and is missing where a syntax error hides the class. */
const cSharpKernelSchema = z.object({ name: z.string(), file: z.string(), className: z.string().optional() });
export type CSharpKernel = z.infer<typeof cSharpKernelSchema>;

export const buildMethods = {
  build: method(
    programParams.extend({
      /** Builds of one client, device and lane replace each other. The default is the main file's name. */
      lane: z.string().optional(),
    }),
    buildResultSchema.extend({
      buildId: z.string(),
      /** The document's text files that the main file cannot reach. */
      unused: z.array(z.string()).optional(),
    }),
    { log: textEvent },
  ),
  translate: method(
    programParams.pick({ document: true }),
    z.object({
      /** The OpenCL C for a main file in C#; missing where that has errors. */
      code: z.string().optional(),
      /** Those of all the document's files, as `clplay import` names them. */
      kernels: z.array(cSharpKernelSchema),
    }),
  ),
  binary: method(
    z.object({
      buildId: z.string(),
      setup: setupSchema.optional(),
      /** Leaves out of the record what only a launch needs, which takes clang and another build. */
      brief: z.boolean().optional(),
    }),
    z.object({ name: z.string(), record: binaryRecordSchema, bytes: bytesSchema }),
  ),
};
