import type { DriverBuild, ProgramCode } from "../driver.ts";
import { addressOf, attempt, call, create, type Handle, OpenClError, words } from "./api.ts";
import type { OpenDevice } from "./devices.ts";
import { asNumber, asText, query, unlessRefused } from "./info.ts";
import { describeKernels } from "./kernels.ts";

const PROGRAM = { BINARY_SIZES: 0x1165, BINARIES: 0x1166, BUILD_LOG: 0x1183 };

function createProgram({ context, handle }: OpenDevice, code: ProgramCode): Handle {
  if (code.kind === "source") {
    // Apple's compiler has lost the last byte of a source with no final newline; a length of 0 has a meaning of its own.
    const bytes = Buffer.from(code.text.endsWith("\n") ? code.text : `${code.text}\n`);
    return create("clCreateProgramWithSource", context, 1, [bytes], words(bytes.length));
  }
  if (code.kind === "spirv") return create("clCreateProgramWithIL", context, code.bytes, code.bytes.length);
  return create("clCreateProgramWithBinary", context, 1, words(handle), words(code.bytes.length), [code.bytes], null);
}

/** Builds a program. Only a successful build has a `program`, which the caller releases. */
export function buildProgram(
  device: OpenDevice,
  code: ProgramCode,
  options: string,
): { build: DriverBuild; program?: Handle } {
  const build: DriverBuild = { status: 0, call: "clBuildProgram", log: "", buildMs: 0, kernels: [] };
  let program: Handle | undefined;
  try {
    const created = createProgram(device, code);
    program = created;
    const start = performance.now();
    build.status = attempt("clBuildProgram", created, 1, words(device.handle), options, null, null);
    build.buildMs = performance.now() - start;
    build.log =
      unlessRefused(() => asText(query("clGetProgramBuildInfo", created, device.handle, PROGRAM.BUILD_LOG))) ?? "";
    // Mali and Apple can fail as late as this.
    if (build.status === 0) return { build: { ...build, kernels: describeKernels(device, created) }, program };
  } catch (error) {
    if (!(error instanceof OpenClError)) throw error;
    Object.assign(build, { status: error.status, call: error.call });
  }
  if (program) releaseProgram(program);
  return { build };
}

export function releaseProgram(program: Handle): void {
  attempt("clReleaseProgram", program);
}

export function binaryOf(program: Handle): Uint8Array {
  // One call for the size, not two: PoCL generates the machine code each time that it is asked.
  const size = Buffer.alloc(8);
  call("clGetProgramInfo", program, PROGRAM.BINARY_SIZES, size.length, size, null);
  const bytes = Buffer.alloc(asNumber(size));
  if (bytes.length > 0) call("clGetProgramInfo", program, PROGRAM.BINARIES, 8, words(addressOf(bytes)), null);
  return bytes;
}
