import type { LaunchSizes } from "@clplay/jobs/table";
import { type ClDocument, type Device, limits, textFilesOf } from "@clplay/protocol";
import { withOneKernel } from "@clplay/source/machine-code";
import { isCSharpFile } from "@clplay/source/text";
import { type BuiltProgram, isBuilt } from "../build/built.ts";
import { userNameOf } from "../build/results.ts";
import type { Engine } from "../engine.ts";
import { disassemble } from "./disassemble.ts";
import { launchOf } from "./launch.ts";
import { SharedWork } from "./shared-work.ts";
import {
  type CodeOptions,
  type Compiled,
  isFailure,
  isWanted,
  noSuchKernel,
  type Subject,
  toolsFor,
} from "./subject.ts";
import type { View } from "./view.ts";

const binaries = new SharedWork<{ bytes: Uint8Array; variant?: string }>(limits.codeBytes, ({ bytes }) => bytes.length);

const isPocl = ({ suffix }: Device) => /^pocl$/i.test(suffix);

/** NVIDIA's `-g` gives no lines, and Oclgrind always has them. */
const lineOption = (device: Device) =>
  device.extensions.includes("cl_nv_compiler_options") ? "-nv-line-info" : device.type === "simulator" ? "" : "-g";

/** PoCL makes a binary's code kernel by kernel, at up to a second each, so those that are not wanted are left out. */
function forOneKernel(document: ClDocument, kernel: string): ClDocument {
  const { [document.main]: source = "", ...others } = textFilesOf(document);
  const text = withOneKernel(source, kernel, Object.values(others));
  return text === source ? document : { ...document, files: { ...document.files, [document.main]: text } };
}

/** One binary holds the code of one launch: that of the first kernel that is wanted and launched. */
function launchFor({ program, result }: BuiltProgram, subject: Subject, wanted?: string): LaunchSizes | undefined {
  const kernels = result.kernels.filter(({ name }, at) => isPocl(program.device) && isWanted(wanted, name, at));
  return kernels.flatMap(({ name, requiredWorkGroupSize }) => {
    const { global, local = requiredWorkGroupSize, offset } = launchOf(subject, name, program.device);
    return global ? { global, local, offset } : [];
  })[0];
}

function binaryOf({ target, program }: BuiltProgram, launch: LaunchSizes | undefined, options: CodeOptions) {
  const { job, file } = program;
  const timeoutSeconds = options.timeoutSeconds ?? limits.binarySeconds;
  async function ask(signal: AbortSignal) {
    const asking = { doing: `making the code of ${file}`, timeoutSeconds, program: job.key, loadsCpu: true, signal };
    if (launch) return target.pool.run("launchBinary", { program: job, launch }, asking);
    return { bytes: await target.pool.run("binary", job, asking) };
  }
  return binaries.get(JSON.stringify([job.key, launch]), ask, options.signal);
}

/** Gives kernels the user's names, and the local memory that the driver has told. */
const withDriversKernels = ({ program, result }: BuiltProgram, view: View): View => ({
  ...view,
  async read() {
    const read = await view.read();
    const kernels = read.listing.kernels.flatMap((kernel) => {
      const own = result.kernels.find(({ name }) => name === userNameOf(kernel.name, program.sources));
      if (!own) return [];
      return { symbols: [kernel.name], localMemoryBytes: own.localMemoryBytes, ...kernel, name: own.name };
    });
    return { ...read, listing: { ...read.listing, kernels } };
  },
});

/** The code of a device's own driver. It is a build of its own, so that the one which is run and saved gains no option. */
export async function compileOnDevice(engine: Engine, subject: Subject, options: CodeOptions): Promise<Compiled> {
  const { project } = subject;
  const { kernel, timeoutSeconds, signal } = options;
  const target = await engine.catalog.target(subject.device);
  const { device } = target;
  const lined = { ...project.document, options: `${project.document.options ?? ""} ${lineOption(device)}` };
  const isCut = isPocl(device) && kernel !== undefined && !isCSharpFile(lined.main);
  const attempts = [...new Set([isCut ? forOneKernel(lined, kernel) : lined, lined, project.document])];
  for (;;) {
    const document = attempts.shift() ?? project.document;
    const build = await engine.builds.build({ ...project, document }, target, { timeoutSeconds, signal });
    const { diagnostics, kernels, log, options: given } = build.result;
    const isPartial = attempts.length > 1;
    if (!isBuilt(build)) {
      if (attempts.length === 0 || build.error) return { target: device.id, diagnostics };
      continue;
    }
    const names = kernels.map(({ name }) => name);
    if (!names.some((name, at) => isWanted(kernel, name, at)) && isPartial) continue;
    if (kernel && !names.includes(kernel)) throw noSuchKernel(kernel, names);
    const wants = (name: string, at: number) => isWanted(kernel, userNameOf(name, build.program.sources), at);
    let views: View[];
    try {
      const { bytes, variant } = await binaryOf(build, launchFor(build, subject, kernel), options);
      views = disassemble(toolsFor(engine, project, options), bytes, {
        wants,
        variant,
        options: given,
        driverLog: log,
      });
    } catch (error) {
      if (!isFailure(error)) throw error;
      const message = `${device.name} gives no code to show: ${error.message}`;
      const hint = "A compile-only target, such as spirv or llvm, needs no driver.";
      return { target: device.id, diagnostics: [...diagnostics, { severity: "error", message, hint }] };
    }
    const compilation = {
      compiler: `the driver of ${device.name} (${device.platform} ${device.driverVersion})`,
      notes: attempts.length === 0 ? ["The driver would not build it with a table of lines."] : [],
      log,
      views: views.map((view) => withDriversKernels(build, view)),
    };
    return { target: device.id, diagnostics, compilation, program: build.program, isPartial };
  }
}
