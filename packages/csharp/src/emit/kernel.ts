import type { Diagnostic } from "@clplay/protocol";
import type { Folder } from "../model/folder.ts";
import type { FoundKernel, KernelClass } from "../model/kernels.ts";
import { commentsBetween } from "../syntax/comments.ts";
import { field } from "../syntax/node.ts";
import { errorAt, Refusal } from "../syntax/refusal.ts";
import type { TranslatedKernel } from "../translation.ts";
import type { Program } from "./context.ts";
import { calleeOf, writeFunction } from "./functions.ts";
import { Names } from "./names.ts";
import { BLANK, type Line, linesOfComments } from "./writer.ts";

const USES_DOUBLE =
  /\b(double|\w+_double\w*|DBL_\w+|M_\w+(?<!_F))\b|(?<![\w.])(\d*\.\d+(e[-+]?\d+)?|\d+e[-+]?\d+)(?![\w.])/i;
const USES_FLOAT = /\b(float|\w+_float\w*|FLT_\w+|M_\w+)\b|[\d.]f\b/;

function pragmas(code: string): Line[] {
  const usesDouble = USES_DOUBLE.test(code);
  const fp64 = { depth: 0, code: "#pragma OPENCL EXTENSION cl_khr_fp64 : enable" };
  const exact = { depth: 0, code: "#pragma OPENCL FP_CONTRACT OFF", comment: "// C# rounds a product before it adds." };
  return usesDouble ? [fp64, exact] : USES_FLOAT.test(code) ? [exact] : [];
}

function assemble(
  { definition: { first, parts }, run }: KernelClass,
  { names, constantLines, functionLines }: Program,
) {
  const code = [...constantLines, ...functionLines].map((line) => line.code).join("\n");
  const fill = names.settle(code);
  const { node, comments } = parts.includes(run.part) ? run.part : first;
  const lastMember = field(node, "body")?.children.at(-2) ?? node;
  const closing = commentsBetween(node.source, lastMember.end, node.end);
  const sections = [
    linesOfComments(comments),
    pragmas(code),
    constantLines,
    functionLines.slice(0, -1),
    linesOfComments(closing),
  ];
  const lines = sections.flatMap((section) => (section.length > 0 ? [...section, BLANK] : []));
  const texts = lines.map(({ depth, code, comment }) =>
    ("    ".repeat(depth) + fill(code) + (code && comment ? " " : "") + (comment ?? "")).trimEnd(),
  );
  return { code: texts.join("\n"), origins: lines.map(({ origin }) => origin) };
}

const distinct = (diagnostics: Diagnostic[]) => [
  ...new Map(diagnostics.map((one) => [JSON.stringify(one), one])).values(),
];

export function translateKernel(kernel: FoundKernel, folder: Folder): TranslatedKernel {
  const { name, file } = kernel;
  if ("error" in kernel) return { name, file, diagnostics: [kernel.error], origins: [] };
  const program: Program = {
    folder,
    lineage: folder.lineage(kernel.definition),
    names: new Names(),
    errors: [],
    constantLines: [],
    functionLines: [],
    constants: new Map(),
    functions: new Map(),
    supportNames: new Map(),
    enums: new Map(),
  };
  try {
    writeFunction(calleeOf(kernel.run), "kernel", program);
    if (program.errors.length === 0) return { name, file, diagnostics: [], ...assemble(kernel, program) };
  } catch (error) {
    // Firefox reports the end of the stack as an InternalError.
    const isTooDeep = error instanceof Error && /call stack|too much recursion/.test(error.message);
    if (error instanceof Refusal) program.errors.push(error.diagnostic);
    else if (isTooDeep) program.errors.push(errorAt(kernel.run.node, "The code is nested too deeply to translate"));
    else throw error;
  }
  return { name, file, diagnostics: distinct(program.errors), origins: [] };
}
