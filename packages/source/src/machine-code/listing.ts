import type { CodeLine, KernelCode } from "@clplay/protocol";

/** A place as a compiler's line table names it. */
export interface TablePlace {
  name: string;
  line: number;
}

export interface ListedLine extends Pick<CodeLine, "text" | "kind" | "isSpill"> {
  /** The symbol of the function that it is part of. */
  owner?: string;
  /** Where it is from, and then the calls through which that was inlined. */
  places?: TablePlace[];
}

export interface ListedKernel extends Omit<KernelCode, "occupancy"> {
  /** The functions that are the kernel, where that is not the one of its name. */
  symbols?: string[];
  requiredGroupSize?: number;
  hasLocalArguments?: boolean;
  /** The code does not tell its spills from its stores to private arrays. */
  hasDoubtfulSpills?: boolean;
}

/** What a reader makes of a tool's output. It has no addresses and no debugging information. */
export interface Listing {
  lines: ListedLine[];
  kernels: ListedKernel[];
  /** The lines of each constant in memory, by the symbol that the code knows it by. Missing where the tool shows none. */
  constants?: Map<string, string[]>;
  /** The model that the code says it is for. */
  model?: string;
}

export const linesOf = (text: string) => text.split(/\r?\n/);

/** Constants that take a line each. The pattern matches the whole line, and captures the symbol. */
export const constantsIn = (text: string, pattern: RegExp) =>
  new Map([...text.matchAll(pattern)].map(([line, symbol = ""]) => [symbol, [instruction(line)]]));

export const instruction = (text: string) => `  ${text.trim().replace(/\s\s+|\t/g, " ")}`;

export function numberIn(text: string, pattern: RegExp): number | undefined {
  const digits = pattern.exec(text)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export const product = (sizes: number[]) => sizes.reduce((all, size) => all * size, 1);

/** The numbers in a text such as `16, 16, 1`, multiplied. */
export const groupSizeIn = (text?: string) => (text ? product((text.match(/\b\d+/g) ?? []).map(Number)) : undefined);

export const inFolder = (folder: string, name: string) =>
  folder === "" || /^(\/|[A-Za-z]:)/.test(name) ? name : `${folder}/${name}`;

/** Assemblers write a name's bytes beyond ASCII as `\303`, and LLVM's IR as `\C3`. */
export function unquoted(text: string, radix: 8 | 16 = 8): string {
  const bytes = radix === 8 ? /(?:\\[0-3][0-7]{2})+|\\(.)/g : /(?:\\[\dA-F]{2})+|\\(.)/g;
  const decoded = (run: string) =>
    new TextDecoder().decode(Uint8Array.from(run.split("\\").slice(1), (code) => Number.parseInt(code, radix)));
  return text.replace(bytes, (run, plain?: string) => plain ?? decoded(run));
}

/** The names that an assembly's `.file` directives give to numbers. */
export const fileTableOf = (text: string) =>
  new Map(
    [...text.matchAll(/^\s*\.file\s+(\d+)\s+(?:"(.*?)"\s+)?"(.*?)"/gm)].map(([, number, folder = "", name = ""]) => [
      number,
      unquoted(inFolder(folder, name)),
    ]),
  );

/** The place of a `.loc` directive, and the call that it was inlined at. */
export function placesOfLoc(directive: string, files: ReturnType<typeof fileTableOf>): TablePlace[] {
  const [, file, line, outerFile, outerLine] =
    /^\.loc\s+(\d+)\s+(\d+)(?:[^;]*inlined_at\s+(\d+)\s+(\d+))?/.exec(directive) ?? [];
  const [name, outer] = [files.get(file), files.get(outerFile)];
  const own = name === undefined ? [] : [{ name, line: Number(line) }];
  return outer === undefined ? own : [...own, { name: outer, line: Number(outerLine) }];
}
