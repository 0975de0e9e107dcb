import {
  fileTableOf,
  groupSizeIn,
  instruction,
  type ListedKernel,
  type ListedLine,
  type Listing,
  linesOf,
  numberIn,
  placesOfLoc,
  type TablePlace,
} from "../listing.ts";

/** Reads the YAML that ends clang's assembly, which is also what `llvm-readelf --notes` prints of a code object. */
export function readAmdMetadata(text: string): Pick<Listing, "kernels" | "model"> {
  const yaml = text.slice(text.lastIndexOf("amdhsa.kernels:"));
  const kernels = yaml.split(/^ {2}- /m).flatMap((item): ListedKernel[] => {
    const entry = `    ${item}`;
    const field = (key: string) => numberIn(entry, new RegExp(`^ {4}\\.${key}: +(\\d+)`, "m"));
    const name = /^ {4}\.symbol: +'?(.*)\.kd'?$/m.exec(entry)?.[1];
    if (name === undefined) return [];
    return [
      {
        name,
        registers: field("vgpr_count"),
        scalarRegisters: field("sgpr_count"),
        // Scalar registers spill into the lanes of vector registers, and not to memory.
        spillBytes: 4 * (field("vgpr_spill_count") ?? 0),
        localMemoryBytes: field("group_segment_fixed_size"),
        privateMemoryBytes: field("private_segment_fixed_size"),
        hasLocalArguments: entry.includes("dynamic_shared_pointer"),
        waveSize: field("wavefront_size"),
        requiredGroupSize: groupSizeIn(/\.reqd_workgroup_size:((?:\s+- \d+){3})/.exec(entry)?.[1]),
      },
    ];
  });
  return { kernels, model: /^amdhsa\.target:.*(gfx\w+)/m.exec(yaml)?.[1] };
}

const FOR_DEBUGGER = /^(\.(file|cfi_\w+)\b|\.L(tmp|func_begin)\d+:|$)/;

/** A label and the data that follows it. */
const DATA = /^([\w$.]+):\n((?:\t\.(?:byte|short|long|quad|zero|asci[iz])\s.*\n)+)/gm;

/** Reads clang's assembly for an AMD GPU. */
export function readAmdAssembly(text: string): Listing {
  const [code = ""] = text.split(/\.section\s+\.debug_|\.amdgpu_metadata/, 1);
  const files = fileTableOf(code);
  const lines: ListedLine[] = [];
  const sizes = new Map<string | undefined, number>();
  let owner: string | undefined;
  let places: TablePlace[] | undefined;
  let isCode = false;
  for (const whole of linesOf(code)) {
    const line = whole.trim();
    if (FOR_DEBUGGER.test(line)) continue;
    if (/^\.loc\s/.test(line)) {
      places = placesOfLoc(line, files);
      continue;
    }
    const begun = /; -- Begin function (\S+)/.exec(line)?.[1];
    if (begun) [owner, places, isCode] = [begun, undefined, true];
    if (line.startsWith(".Lfunc_end")) isCode = false;
    const size = numberIn(line, /^; codeLenInByte = (\d+)/);
    if (size !== undefined) sizes.set(owner, size);
    const label = /^[\w$.]+:/.exec(line)?.[0];
    if (!isCode || (!label && /^[.;]/.test(line))) lines.push({ text: instruction(line), kind: "directive", owner });
    else if (label) lines.push({ text: label, kind: "label", owner });
    else lines.push({ text: instruction(line), owner, places, isSpill: line.endsWith(" Spill") || undefined });
  }
  const { kernels, model } = readAmdMetadata(text);
  const constants = new Map(
    [...code.matchAll(DATA)].map(([, symbol = "", data = ""]) => [symbol, linesOf(data.trim()).map(instruction)]),
  );
  return {
    lines,
    constants,
    model,
    kernels: kernels.map((kernel) => ({ ...kernel, codeBytes: sizes.get(kernel.name) })),
  };
}
