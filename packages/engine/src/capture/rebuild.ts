import { join } from "node:path";
import { formatOf } from "@clplay/cl-core/binaries";
import {
  badInput,
  checkDocument,
  type DeviceHint,
  describeHint,
  documentSchema,
  firstError,
  type Kernel,
  limits,
  matchesHint,
  messageOf,
} from "@clplay/protocol";
import { formatOptions, parseOptions } from "@clplay/source/options";
import { isBuilt } from "../build/built.ts";
import type { Engine } from "../engine.ts";
import type { DataStore } from "./data-store.ts";
import type { SeenProgram } from "./programs.ts";
import type { Signature } from "./setup.ts";
import { type ProgramFields, sourceFields } from "./units.ts";

/** One way for a document to hold a program. */
export interface Form {
  fields: ProgramFields;
  notes: string[];
  /** A binary or SPIR-V gets a record, which lays out the types that it does not. */
  binary?: Buffer;
}

const JOINED = "The application linked these sources. Here they are compiled as one text.";
const AS_BINARY = "The application linked sources that cannot be one text, so this is the driver's binary of them.";
const LACKS_HEADERS = "Not all of its headers are sure to be known, so this is the driver's binary.";

/** The sources come first, since only they can be traced and checked. */
export function formsOf(program: SeenProgram, name: string, store: DataStore, device?: bigint): (() => Form)[] {
  const { units, il, binaries, constants, options } = program;
  const fields = units && sourceFields(units, name);
  const unread = units?.flatMap(({ problem }) => (problem ? `Its headers could not be read: ${problem}` : [])) ?? [];
  // No tab would take these for the binary's source, which is not one of them alone.
  const texts = Object.fromEntries((units ?? []).flatMap(({ text }, at) => [[`linked-${at + 1}.cl.txt`, text]]));
  const compiled = (bytes: Buffer) => (): Form => {
    const format = formatOf(bytes);
    const main = `program.${format.extension === "txt" ? "bin" : format.extension}`;
    const flags = formatOptions({ flags: parseOptions(options).flags, defines: new Map(), includeFolders: [] });
    return {
      fields: { main, ...(flags && { options: flags }), files: { [main]: { path: store.keepBytes(bytes) }, ...texts } },
      notes: units ? [...unread, units.length > 1 ? AS_BINARY : LACKS_HEADERS] : [],
      binary: bytes,
    };
  };
  const binary = device === undefined ? [...binaries.values()][0] : binaries.get(device);
  return [
    ...(fields ? [() => ({ fields, notes: [...unread, ...(fields.prelude ? [JOINED] : [])] })] : []),
    ...(il && (!constants || device === undefined) ? [compiled(il)] : []),
    ...(binary?.length ? [compiled(binary)] : []),
  ];
}

export interface Rebuilt extends Form {
  signatureOf(kernel: string): Signature;
}

async function build(engine: Engine, form: Form, hint: DeviceHint, names: string[], root: string, signal: AbortSignal) {
  const target = await engine.catalog.find((device) => matchesHint(device, hint));
  if (!target)
    throw badInput(
      `${describeHint(hint)} is not among \`clplay devices\`. Name its driver's folder in OCL_ICD_VENDORS.`,
    );
  const document = checkDocument({ version: 2, ...form.fields }, "The program", documentSchema);
  const main = document.files[document.main];
  if (typeof main === "object") document.files[document.main] = { path: join(root, main.path ?? "") };
  const built = await engine.builds.build({ document, isTrusted: true }, target, { signal, isOfSweep: true });
  if (!isBuilt(built)) throw badInput(firstError(built.result.diagnostics) ?? "");
  const { job, sources, project } = built.program;
  const kernels = built.result.kernels.flatMap((kernel): Kernel[] =>
    names.includes(kernel.name.replace(/^_cl_/, "")) ? [kernel] : [],
  );
  const asking = { doing: `reading the types of ${document.main}`, timeoutSeconds: limits.buildSeconds, signal };
  const source = Object.values(sources.files).join("\n");
  const layouts = project ? await target.pool.run("layouts", { program: job, kernels, source }, asking) : [];
  return (name: string): Signature => ({
    parameters: kernels.find((kernel) => kernel.name.replace(/^_cl_/, "") === name)?.parameters,
    layouts,
  });
}

/**
 * Builds a program as a replay will, which gives the names and types that the application never asked its driver to keep.
 * One that does not build is still captured, since its data cannot be had again.
 */
export async function rebuild(
  engine: Engine,
  forms: (() => Form)[],
  { device, kernels, folder, signal }: { device: DeviceHint; kernels: string[]; folder: string; signal: AbortSignal },
): Promise<Rebuilt> {
  let fallback: Rebuilt | undefined;
  for (const make of forms) {
    const form = make();
    try {
      return { ...form, signatureOf: await build(engine, form, device, kernels, folder, signal) };
    } catch (error) {
      const why = signal.aborted
        ? "was stopped before it had built the program."
        : `could not build the program: ${messageOf(error)}`;
      const note = `Its arguments have no names or types, and a NULL may be taken for 0, since clplay ${why}`;
      fallback = { ...form, notes: [...form.notes, note], signatureOf: () => ({ layouts: [] }) };
    }
  }
  if (!fallback) throw badInput("the driver gives neither its source nor its binary");
  return fallback;
}
