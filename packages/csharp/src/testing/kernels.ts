import type { OpenDevice } from "@clplay/cl-core";
import { runKernel } from "./run.ts";
import { translator } from "./translator.ts";

export interface Surroundings {
  /** More members of the kernel's class. */
  members?: string;
  /** The members of its base class. */
  symbols?: string;
  /** Text above the class. */
  above?: string;
}

/** A folder whose kernel has this body, on line 2 of its file. */
export const folderWith = (body: string, { members = "", symbols = "", above = "" }: Surroundings = {}) => ({
  "Test.cs": `${above} using System; class Test : SymbolKernel { public void Run(double[] o, int[] n, double[] r) {\n${body}\n}\n${members}\n}`,
  "SymbolKernel.cs": `using System; abstract class SymbolKernel {\n${symbols}\n}`,
});

export function codeOf(files: Record<string, string>): string {
  const [kernel] = translator.translate(files).kernels;
  if (!kernel?.code) throw new Error(JSON.stringify(kernel?.diagnostics ?? "no kernel"));
  return kernel.code;
}

/** Inputs that no compiler can fold. */
const INTEGERS = [0, 1, -1, 7, 33, 2 ** 31 - 1, -(2 ** 31), 200];
const REALS = [0, -0, 0.1, 2.5, -7.5, 1e20, NaN, 16_777_217];

/** Runs a body once. It reads INTEGERS from `n` and REALS from `r`, and leaves its results in `o`. */
export function resultsOf(device: OpenDevice, count: number, body: string, surroundings?: Surroundings): number[] {
  const results = new Float64Array(count);
  const code = codeOf(folderWith(body, surroundings));
  runKernel(device, code, [results, Int32Array.from(INTEGERS), Float64Array.from(REALS)]);
  return [...results];
}
