import { assemblerReports } from "../../diagnostics/index.ts";
import {
  constantsIn,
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

const WARP = 32;
const FUNCTION = /^(?:\.(?:visible|weak)\s+)?\.(entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)/;
const FOR_DEBUGGER = /^(\.file\s|\$?L__(tmp|func_begin|func_end)\d+:|$)/;

export const ptxModel = (ptx: string) => /^\s*\.target\s+(sm_\w+)/m.exec(ptx)?.[1];

/** clang can put a debugger's label in the middle of a call, where `ptxas` refuses it. Nothing refers to those. */
export const withoutDebugLabels = (ptx: string) => ptx.replace(/^\$?L_*tmp\d+:\r?\n/gm, "");

const LOCAL_SPACE = "3";

/** clang's PTX lacks the required size and the `local` arguments that NVIDIA's compiler marks. Its LLVM IR has them. */
export function withKernelAttributes(ptx: string, ir: string): string {
  return ptx.replace(/\.entry ([\w$]+)\([^)]*\)/g, (head, name: string) => {
    const definition = linesOf(ir).find((line) => line.startsWith("define ") && line.includes(` @${name}(`)) ?? "";
    const numbersOf = (attachment: string): string[] => {
      const id = new RegExp(`!${attachment} (!\\d+)`).exec(definition)?.[1];
      return (id && new RegExp(`^${id} = (.*)`, "m").exec(ir)?.[1]?.match(/\b\d+/g)) || [];
    };
    const [spaces, sizes] = [numbersOf("kernel_arg_addr_space"), numbersOf("reqd_work_group_size")];
    const marked = head.replace(/(\.param \.u\d+) (\S+_param_(\d+))/g, (param, type, own, at) =>
      spaces[at] === LOCAL_SPACE ? `${type} .ptr .shared ${own}` : param,
    );
    return sizes.length > 0 ? `${marked}\n.reqntid ${sizes.join(", ")}` : marked;
  });
}

export function readPtx(text: string): Listing {
  const files = fileTableOf(text);
  const lines: ListedLine[] = [];
  const kernels: ListedKernel[] = [];
  let owner: string | undefined;
  let places: TablePlace[] | undefined;
  let depth = 0;
  for (const whole of linesOf(text.replace(/^\s*\.section\s+\.debug_\w+\s*\{[^}]*\}|\0/gm, ""))) {
    const line = whole.trim();
    if (FOR_DEBUGGER.test(line)) continue;
    if (/^\.loc\s/.test(line)) {
      places = placesOfLoc(line, files);
      continue;
    }
    const [, sort, name] = (depth === 0 && FUNCTION.exec(line)) || [];
    if (name) [owner, places] = [name, undefined];
    if (name && sort === "entry") kernels.push({ name, waveSize: WARP });
    const kernel = kernels.at(-1);
    if (kernel && line.startsWith(".reqntid")) kernel.requiredGroupSize = groupSizeIn(line);
    if (kernel && kernel.name === owner && /^\.param .*\.ptr\s+\.shared/.test(line)) kernel.hasLocalArguments = true;
    const code = line.replace(/\s*\/\/.*/, "");
    if (name || /^[\w$]+:$/.test(code)) lines.push({ text: code, kind: "label", owner });
    else if (depth === 0 || !owner || /^([.{}]|$)/.test(code))
      lines.push({ text: instruction(line), kind: "directive", owner });
    else lines.push({ text: instruction(code), owner, places });
    depth += code.split("{").length - code.split("}").length;
    if (depth === 0 && /[};]$/.test(code)) owner = undefined;
  }
  const constants = constantsIn(text, /^(?:\.\w+ +(?:\d+ +)?)+([\w$]+)(?:\[\d*\])? = .*/gm);
  return { lines, kernels, constants, model: ptxModel(text) };
}

/** Adds what `ptxas -v` says of each kernel. NVIDIA's driver says the same in its log. */
export function withAssemblerReport(listing: Listing, log: string): Listing {
  const reports = assemblerReports(log);
  const kernels = listing.kernels.map((kernel) => {
    const { spillStoreBytes: spillBytes, spillLoadBytes: _, ...report } = reports.get(kernel.name) ?? {};
    // The stack is rounded up, so only one that is clearly larger than the spills holds more than them.
    const hasDoubtfulSpills = (report.privateMemoryBytes ?? 0) > (spillBytes ?? 0) + 16;
    return { ...kernel, ...report, spillBytes, hasDoubtfulSpills };
  });
  const spilling = new Set<string | undefined>(kernels.flatMap(({ name, spillBytes }) => (spillBytes ? name : [])));
  const isSpill = ({ owner, text }: ListedLine) => spilling.has(owner) && /^ +(@\S+ )?STL\b/.test(text);
  return {
    ...listing,
    kernels,
    lines: listing.lines.map((line) => (isSpill(line) ? { ...line, isSpill: true } : line)),
  };
}

/** Reads `nvdisasm -c -g`. A kernel's section also holds its copies of the functions that it calls. */
export function readSass(text: string): Listing {
  const lines: ListedLine[] = [];
  const kernels = new Map<string | undefined, ListedKernel>();
  let owner: string | undefined;
  let places: TablePlace[] | undefined;
  for (const whole of linesOf(text)) {
    const line = whole.trim();
    if (line.startsWith("//## File")) {
      places = [...line.matchAll(/"(.*?)", line (\d+)/g)].map(([, name = "", at]) => ({ name, line: Number(at) }));
      continue;
    }
    if (line === "" || line.startsWith("//")) continue;
    owner = /^\.section\s+\.text\.([^,]+)/.exec(line)?.[1] ?? owner;
    if (line.includes("@function")) places = undefined;
    if (owner && line.includes("STO_CUDA_ENTRY")) kernels.set(owner, { name: owner, waveSize: WARP });
    const [, address, code] = /^\/\*([\da-f]+)\*\/(.*?)\s*;?$/.exec(line) ?? [];
    const kernel = kernels.get(owner);
    if (code === undefined) {
      const isLabel = line.endsWith(":") && !line.startsWith(".text.");
      lines.push(
        isLabel ? { text: line, kind: "label", owner } : { text: instruction(line), kind: "directive", owner },
      );
    } else if (code.trim() === "NOP") lines.push({ text: instruction(code), kind: "directive", owner });
    else {
      lines.push({ text: instruction(code), owner, places });
      if (kernel) kernel.codeBytes = Number.parseInt(address ?? "0", 16) + 16;
    }
  }
  const model = numberIn(text, /(?:\.target\s+sm_|EF_CUDA_SM)(\d+)/);
  return { lines, kernels: [...kernels.values()], model: model ? `sm_${model}` : undefined };
}
