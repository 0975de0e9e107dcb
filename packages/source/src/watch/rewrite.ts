import { isBraceOrSemicolon, outline } from "../lexer/index.ts";
import type { Tree } from "../tree/tree.ts";
import { Unsupported } from "../tree/types.ts";
import { findingMacro } from "./accesses.ts";
import { helperText, kernelText, parametersOf } from "./functions.ts";
import { mostLocalBytes, OBJECT_MACROS, rememberingMacro } from "./objects.ts";
import type { Probe } from "./probe.ts";
import { WatchedProgram } from "./program.ts";
import type { WatchLayout } from "./record.ts";
import { runtime } from "./runtime.ts";
import { applyEdits, hasObject } from "./scope.ts";

export interface Rewritten {
  text: string;
  layout: WatchLayout;
  program: WatchedProgram;
}

const oneLine = (text: string) => text.replaceAll("\n", " ");

/** All that depends on what the functions turned out to need. */
function prelude(program: WatchedProgram, probes: Probe[]): string {
  const { losesPointers, definitions, shadow } = program;
  const start = [
    losesPointers && "clw_object clw_objects[count]; clw->objects = clw_objects;",
    (definitions.has("clw_safe_private") || definitions.has("clw_safe_generic")) &&
      "ulong16 clw_spare_private = 0; clw->spare_private = (__private char *)&clw_spare_private;",
    definitions.has("clw_safe_local") &&
      "__local ulong16 clw_spare_local; clw->spare_local = (__local char *)&clw_spare_local;",
  ];
  return [
    runtime(
      program.sites.length,
      probes.map(({ fields = "" }) => fields).join(" "),
      probes.some(({ leaveOut }) => leaveOut),
    ),
    OBJECT_MACROS,
    findingMacro(losesPointers),
    rememberingMacro(losesPointers),
    `#define CLW_LOCAL_SHADOW ${shadow.local}`,
    `#define CLW_KERNEL_START(count) ${start.filter(Boolean).join(" ")}`,
    `#define CLW_PROBES_START ${oneLine(probes.map((probe) => probe.atStart?.() ?? "").join(" "))}`,
    ...probes.map((probe) => probe.runtime?.() ?? ""),
    ...definitions.values(),
  ].join("\n");
}

/** Turns the named kernels into ones that report on themselves. Functions that they cannot reach are dropped. */
export function rewrite(tree: Tree, kernelNames: string[], probesFor: (program: WatchedProgram) => Probe[]): Rewritten {
  const kernels = [...new Set(kernelNames)].map((wanted) => {
    const kernel = tree.functions.find(
      ({ name, isKernel, isDefinition }) => name === wanted && isKernel && isDefinition,
    );
    if (!kernel) throw new Unsupported(`clang finds no kernel ${wanted} in it`);
    return kernel;
  });
  const program = new WatchedProgram(tree, kernels);
  const probes = probesFor(program);
  const nameOf = (at: number) => `clw_kernel_${at}`;
  const helpers = new Map([...program.helpers].map((helper) => [helper.symbol, helper]));

  // clang leaves a function's first attributes out of its range, so it starts where the last declaration has ended.
  const ends = [...outline(tree.text)]
    .filter((token) => token.inDirective || isBraceOrSemicolon(token))
    .map(({ end }) => end);
  let passed = 0;
  const edits = tree.functions.flatMap((declaration) => {
    const helper = helpers.get(declaration.symbol);
    if (!helper && !declaration.isDefinition) return [];
    while ((ends[passed] ?? Infinity) <= declaration.start) passed++;
    const start = ends[passed - 1] ?? 0;
    const at = kernels.indexOf(declaration);
    const texts = [
      helper && helperText(program, probes, declaration, helper, start),
      at >= 0 && kernelText(program, probes, declaration, nameOf(at), start),
    ];
    return { start, end: declaration.end, text: `\n${texts.filter(Boolean).join("\n")}` };
  });
  const text = applyEdits(tree.text, { start: 0, end: tree.text.length }, edits);

  const layout: WatchLayout = {
    sites: program.sites.length,
    marks: program.marks,
    touchGrain: program.touchGrain,
    shadow: program.shadow,
    needsAllGroups: program.mayWaitForOthers,
    kernels: kernels.map((kernel, at) => {
      const described = parametersOf(tree.nodeOf(kernel)).flatMap(({ type }, index) => (hasObject(type) ? index : []));
      return [kernel.name, { name: nameOf(at), described, localBytes: mostLocalBytes(tree.nodeOf(kernel)) }];
    }),
  };
  return { text: `${prelude(program, probes)}\n${text.replace(/[ \t]*\n\s*/g, "\n")}`, layout, program };
}
