import { instruction, type ListedLine, type Listing, linesOf, type TablePlace } from "../listing.ts";

const SYMBOL = /^[\da-f]+ .{6}F \S+\s+([\da-f]+) +(?:\.\w+ +)?(\S+)$/gm;
const FUNCTION = /^([\da-f]+) <(.+)>:$/;
const PLACE = /^; (\S.*):(\d+)$/;
const TABLE_FILE = /^(CU: )?(.+):(?:\[\+\+\])?$/;
const TABLE_ROW = /^(\S.*?) +(\d+|-) +0x([\da-f]+)\b/;
/** For AMD's GPUs, the address comes after the instruction, in a comment. */
const CPU_CODE = /^ *(?<address>[\da-f]+):\s+(?<code>.*?)(?:\s+(?:#|\/\/) .*)?$/;
const GPU_CODE = /^\t(?<code>.*?)\s*\/\/ (?<address>[\dA-F]+):[ \dA-F]*(?<target><.*>)?$/;
const TARGET = /(?:0x)?[\da-f]+ ?<([^+>]+)(?:\+0x([\da-f]+))?>$/;

const hex = (digits = "0") => Number.parseInt(digits, 16);

interface Step {
  offset: number;
  code: string;
  places?: TablePlace[];
}

/** Jumps within a function get labels in place of addresses, and calls keep only the name. */
function withLabels(owner: string, steps: Step[]): ListedLine[] {
  const targets = steps.flatMap(({ code }) => {
    const [, name, offset] = TARGET.exec(code) ?? [];
    return name === owner ? hex(offset) : [];
  });
  const labels = new Map([...new Set(targets)].sort((a, b) => a - b).map((offset, at) => [offset, `.L${at}`]));
  const named = (_: string, name: string, offset?: string) =>
    name === owner ? (labels.get(hex(offset)) ?? name) : offset ? `${name}+0x${offset}` : name;
  return [
    { text: `${owner}:`, kind: "label", owner },
    ...steps.flatMap(({ offset, code, places }): ListedLine[] => [
      ...(labels.has(offset) ? [{ text: `${labels.get(offset)}:`, kind: "label", owner } as const] : []),
      { text: instruction(code.replace(TARGET, named)), owner, places },
    ]),
  ];
}

/** GNU's `-l` says nothing where the file changes and the line's number does not, so its whole table is read. */
function lineTableOf(text: string): Map<number, TablePlace[]> {
  const table = new Map<number, TablePlace[]>();
  const [, part = ""] = text.split("Disassembly of section")[0]?.split(".debug_line section:") ?? [];
  let [unit, file] = ["", ""];
  for (const line of linesOf(part)) {
    const [, isUnit, named] = TABLE_FILE.exec(line) ?? [];
    if (named) [unit, file] = [isUnit ? named : unit, named];
    const [, name, number, address] = TABLE_ROW.exec(line) ?? [];
    if (name && number !== "-")
      table.set(hex(address), [{ name: file.endsWith(name) ? file : unit, line: Number(number) }]);
  }
  return table;
}

/** The words of the constants that `-s` dumps, with no addresses. */
function constantsOf(text: string): string[] {
  const rows = /^Contents of section \.rodata:\n((?: .*\n)+)/m.exec(text)?.[1] ?? "";
  return [...rows.matchAll(/^ [\da-f]+((?: [\da-f]+){1,4})/gm)].map(([, words]) => `  .rodata${words}`);
}

/** Reads `-d -t` of LLVM's objdump with `-l`, or of GNU's with `--dwarf=decodedline`. Each function counts as a kernel. */
export function readObjdump(text: string): Listing {
  const sizes = new Map([...text.matchAll(SYMBOL)].map(([, size, name]) => [name, hex(size) || undefined]));
  const functions: { name: string; start: number; steps: Step[] }[] = [];
  let places: TablePlace[] | undefined;
  const table = lineTableOf(text);
  for (const line of linesOf(text)) {
    const current = functions.at(-1);
    const { address, code, target = "" } = (GPU_CODE.exec(line) ?? CPU_CODE.exec(line))?.groups ?? {};
    if (current && code) {
      const offset = hex(address) - current.start;
      places = table.get(hex(address)) ?? places;
      // What follows a function's end is padding.
      if (offset < (sizes.get(current.name) ?? Infinity)) current.steps.push({ offset, code: code + target, places });
      continue;
    }
    const [, start, name] = FUNCTION.exec(line) ?? [];
    if (name) functions.push({ name, start: hex(start), steps: [] });
    const [, file, number] = PLACE.exec(line) ?? [];
    if (name || file) places = file ? [{ name: file, line: Number(number) }] : undefined;
  }
  const constants = constantsOf(text);
  return {
    // Instructions reach them by address, so any function may use them.
    constants: new Map(functions.map(({ name }) => [name, constants])),
    lines: functions.flatMap(({ name, steps }) => withLabels(name, steps)),
    kernels: functions.map(({ name }) => ({ name, codeBytes: sizes.get(name) })),
  };
}

const POCL_KERNEL = "_pocl_kernel_";

/**
 * PoCL makes three functions of a kernel. A launch calls `_workgroup`, into which the kernel is inlined with no line
 * table, so that one is kept among the directives. `_workgroup_fast` is for other devices.
 */
export function readPoclKernels(listings: Map<string, Listing>): Listing {
  const parts = [...listings].map(([name, { lines, kernels, constants }]) => {
    const own = POCL_KERNEL + name;
    const isKept = ({ owner }: ListedLine) => owner !== `${own}_workgroup_fast` && !/^\.|@plt/.test(owner ?? "");
    // Each kernel has its own copies of the functions that it calls.
    const owned = (line: ListedLine): ListedLine =>
      line.owner === `${own}_workgroup` ? { ...line, owner: own, kind: "directive" } : { ...line, owner: own };
    const rank = ({ owner }: ListedLine) => (owner === own ? 0 : 1);
    return {
      lines: lines
        .filter(isKept)
        .sort((a, b) => rank(a) - rank(b))
        .map(owned),
      constants: [own, constants?.get(own) ?? []] as const,
      kernel: { name, symbols: [own], codeBytes: kernels.find((kernel) => kernel.name === own)?.codeBytes },
    };
  });
  return {
    lines: parts.flatMap(({ lines }) => lines),
    kernels: parts.map(({ kernel }) => kernel),
    constants: new Map(parts.map(({ constants }) => constants)),
  };
}
