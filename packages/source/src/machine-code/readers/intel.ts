import {
  instruction,
  type ListedKernel,
  type ListedLine,
  type Listing,
  linesOf,
  numberIn,
  product,
  type TablePlace,
} from "../listing.ts";

function readKernel(assembly: string, tokens: string, simd: number): { lines: ListedLine[]; kernel: ListedKernel } {
  const owner = /^\/\/\.kernel (\S+)/m.exec(assembly)?.[1] ?? "";
  const lines: ListedLine[] = [{ text: `${owner}:`, kind: "label", owner }];
  let name = "";
  let places: TablePlace[] | undefined;
  // The prologue, which loads the arguments, bears the line of whatever came last.
  let isPrologue = assembly.includes("_main:");
  for (const whole of linesOf(assembly)) {
    const line = whole.trim();
    const number = numberIn(line, /^\/\/ Line (\d+)/);
    if (/^(\/\/ )?_main:/.test(line)) [isPrologue, places] = [false, undefined];
    if (line.startsWith("// File: ")) name = line.slice("// File: ".length);
    else if (number !== undefined) places = isPrologue ? undefined : [{ name, line: number }];
    else if (line.startsWith("//")) lines.push({ text: `  ${line}`, kind: "directive", owner });
    else if (line.endsWith(":")) lines.push({ text: line, kind: "label", owner });
    else if (line !== "") {
      // A comment says what a message does, and ends with the instruction's number in an earlier form of the code.
      const text = instruction(line.replace(/(\/\/|;)\s*(\$\d+)?$/, ""));
      lines.push({ text, owner, places, isSpill: / spill\b/.test(line) || undefined });
    }
  }
  const token = (key: string) => numberIn(tokens, new RegExp(`\\b${key} ?= +(\\d+)`));
  const kernel = {
    name: owner,
    registers: numberIn(assembly, /numGRF=(\d+)/) ?? token("NumGRFRequired"),
    spillBytes: numberIn(assembly, /^\/\/\.spill size (\d+)/m) ?? 0,
    localMemoryBytes: token("TotalInlineLocalMemorySize") ?? (tokens ? 0 : undefined),
    privateMemoryBytes: tokens
      ? (token("PerThreadScratchSpace") ?? 0) + (token("PerThreadPrivateMemorySize") ?? 0)
      : undefined,
    codeBytes: token("KernelUnpaddedSize") ?? token("KernelHeapSize"),
    hasLocalArguments: tokens.includes("SUM_OF_LOCAL_MEMORY_OBJECT_ARGUMENT_SIZES"),
    waveSize: simd,
    requiredGroupSize: product([..."XYZ"].map((axis) => token(`RequiredWorkGroupSize${axis}`) ?? 0)) || undefined,
  };
  return { lines, kernel };
}

/**
 * Reads the files that Intel's compiler dumps, by name. It tries several widths and tries again after a spill, and leaves
 * assembly of each attempt. The one that it kept has a `.cos` file, which bears the number of the program's last try.
 */
export function readIntelDumps(dumps: Map<string, string>): Listing {
  const files = [...dumps].flatMap(([file, text]) => {
    const [, stem, simd, entry, ending] = /^(.*_simd(\d+)_(.*))\.(asm|cos)$/.exec(file) ?? [];
    return entry ? { stem, entry, text, simd: Number(simd), ending } : [];
  });
  const read = [...new Set(files.map(({ entry }) => entry))].sort().flatMap((entry) => {
    const own = files.filter((file) => file.entry === entry);
    const tokens = own.find(({ ending }) => ending === "cos");
    const attempts = own.filter(({ ending, simd }) => ending === "asm" && simd === (tokens?.simd ?? simd));
    const kept = attempts.find(({ stem }) => stem === tokens?.stem) ?? attempts[0];
    return kept ? readKernel(kept.text, tokens?.text ?? "", kept.simd) : [];
  });
  return { lines: read.flatMap(({ lines }) => lines), kernels: read.map(({ kernel }) => kernel) };
}
