import * as z from "zod";
import { deviceSchema } from "../device.ts";
import { diagnosticSchema } from "../diagnostic.ts";
import { launchSchema } from "../document/setup.ts";
import { method, nothing, programParams } from "./method.ts";

const codeLineSchema = z.object({
  text: z.string(),
  file: z.string().optional(),
  line: z.int().optional(),
  /** Missing for an instruction. */
  kind: z.enum(["label", "directive"]).optional(),
  isSpill: z.boolean().optional(),
  /** In a diff. A removed line has no place, since its source is another. */
  change: z.enum(["added", "removed"]).optional(),
});
export type CodeLine = z.infer<typeof codeLineSchema>;

const occupancySchema = z.object({
  /** The waves, warps or threads that one compute unit holds of this kernel, and the most that it can hold. */
  waves: z.int(),
  mostWaves: z.int(),
  limit: z.enum(["registers", "scalar registers", "local memory", "work-group size"]).optional(),
  groupSize: z.int(),
  /** Neither the kernel nor a launch gave the group's size. */
  isGuess: z.boolean(),
  /** The kernel has `local` arguments, whose sizes are not counted. */
  isUpperBound: z.boolean().optional(),
});
export type Occupancy = z.infer<typeof occupancySchema>;

const kernelCodeSchema = z.object({
  name: z.string(),
  registers: z.int().optional(),
  scalarRegisters: z.int().optional(),
  spillBytes: z.int().optional(),
  localMemoryBytes: z.number().optional(),
  privateMemoryBytes: z.number().optional(),
  codeBytes: z.int().optional(),
  /** The work-items that go in step. */
  waveSize: z.int().optional(),
  occupancy: occupancySchema.optional(),
});
/** What a kernel takes of its device, as far as the tools tell. */
export type KernelCode = z.infer<typeof kernelCodeSchema>;

const machineCodeSchema = z.object({
  target: z.string(),
  language: z.string(),
  compiler: z.string(),
  /** How this code differs from what a device would run. */
  notes: z.array(z.string()),
  lines: z.array(codeLineSchema),
  kernels: z.array(kernelCodeSchema),
  diff: z.object({ added: z.int(), removed: z.int(), kernels: z.array(kernelCodeSchema) }).optional(),
});
export type MachineCode = z.infer<typeof machineCodeSchema>;

/** A launch with no kernel counts for every one. */
const codeLaunchSchema = launchSchema.pick({ kernel: true, global: true, local: true, offset: true }).partial();
export type CodeLaunch = z.infer<typeof codeLaunchSchema>;

const codeParams = programParams.extend({ launches: z.array(codeLaunchSchema).optional() });

const compileTargetSchema = z.object({
  name: z.string(),
  description: z.string(),
  /** Stands in for a device in `build`, `asm` and the editor's methods. */
  device: deviceSchema,
  available: z.boolean(),
  /** What to install. */
  fix: z.string().optional(),
});
export type CompileTarget = z.infer<typeof compileTargetSchema>;

export const machineCodeMethods = {
  targets: method(nothing, z.object({ targets: z.array(compileTargetSchema) })),
  asm: method(
    codeParams.extend({
      /** For these two, nothing means all and an empty name the first. */
      kernel: z.string().optional(),
      language: z.string().optional(),
      directives: z.boolean().optional(),
      /** With its build's id, its headers on disk count as they were then. */
      against: codeParams.extend({ buildId: z.string().optional() }).optional(),
    }),
    z.object({
      ok: z.boolean(),
      results: z.array(machineCodeSchema),
      languages: z.array(z.string()),
      /** Missing where only the kernel that was asked for has been compiled. */
      kernelNames: z.array(z.string()).optional(),
      diagnostics: z.array(diagnosticSchema),
      spills: z.array(diagnosticSchema),
    }),
  ),
};
