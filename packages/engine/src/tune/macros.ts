import { randomUUID } from "node:crypto";
import { namesIn, scopeOf } from "@clplay/experiment/expression";
import { allLaunches, setupOf } from "@clplay/experiment/plan";
import { badInput, type ClDocument, type Configuration, limits } from "@clplay/protocol";
import { bareName, type MacroUse, macroUseIn, surest } from "@clplay/source/macros";
import { optionsOf } from "@clplay/source/options";
import type { Build } from "../build/built.ts";
import { prepareProgram } from "../build/prepare.ts";
import type { Engine } from "../engine.ts";
import { type LaunchOptions, withDocument } from "../run/launchable.ts";

/** No use of a macro with this value compiles. */
const POISON = "%%";
const TRIPWIRE = "clplay_override_at_";

export interface SweptMacro {
  /** As the document has it, with a function-like macro's parameters. */
  name: string;
  values: string[];
  read: MacroUse["read"];
  /** What the source gives it under `#ifndef`. */
  defaults: string[];
  overrides: { file: string; line: number }[];
}

export function sweptMacrosOf({ project, program }: Build): SweptMacro[] {
  return Object.entries(project.document.tune?.defines ?? {}).map(([name, values]) => {
    const files = Object.entries(program?.sources.files ?? {});
    const uses = files.map(([file, text]) => ({ file, ...macroUseIn(text, name) }));
    return {
      name,
      values: [...new Set(values.map(String))],
      read: surest(uses.map(({ read }) => read)),
      defaults: [...new Set(uses.flatMap(({ defaults }) => defaults))],
      overrides: uses.flatMap(({ file, overrides }) => overrides.map(({ line }) => ({ file, line }))),
    };
  });
}

/** The defines that a document's sizes and arguments depend on. */
export function namesInSetup({ project: { document }, target }: Build): Set<string> {
  const setup = setupOf(document);
  const sizes = [
    document.steps,
    Object.values(setup.buffers).map(({ count, shape }) => [count, shape]),
    allLaunches(setup).map(({ global, local, offset, args = [] }) => [
      [global, local, offset],
      args.map(({ expr, localBytes, offset: start }) => [expr, localBytes, start]),
    ]),
  ];
  return namesIn(sizes.flat(4).join(" "), scopeOf(optionsOf(document, target.device).defines));
}

export const withDefines = <Given extends Build>(build: Given, defines: ClDocument["defines"]) =>
  withDocument(build, { defines: { ...build.project.document.defines, ...defines } });

/** Has the driver build the source with an `#error` before each directive that would replace the macro. */
async function reachedOverride(start: Build, macro: SweptMacro, value: string, options: LaunchOptions) {
  const { device, pool } = start.target;
  const { job, sources } = await prepareProgram(withDefines(start, { [macro.name]: value }).project, device);
  const wired = (text: string) =>
    macroUseIn(text, macro.name).overrides.reduceRight(
      (all, { start: at, line }) => `${all.slice(0, at)}#error ${TRIPWIRE}${line}_\n${all.slice(at)}`,
      text,
    );
  const code = job.code.kind === "source" && !sources.wrapped ? { ...job.code, text: wired(job.code.text) } : job.code;
  const { log } = await pool.run(
    "build",
    { ...job, key: randomUUID(), code, files: job.files.map(([path, text]) => [path, wired(text)]) },
    {
      doing: `building ${sources.main}`,
      timeoutSeconds: options.timeoutSeconds ?? limits.buildSeconds,
      signal: options.signal,
      role: start.role,
      loadsCpu: true,
    },
  );
  return macro.overrides.find(({ line }) => log.includes(`${TRIPWIRE}${line}_`));
}

async function checkNotOverridden(
  start: Build,
  macro: SweptMacro,
  options: LaunchOptions,
  verb: string,
): Promise<void> {
  const { name, values, overrides } = macro;
  for (const value of overrides.length > 0 ? values : []) {
    const place = await reachedOverride(start, macro, value, options);
    if (!place) continue;
    throw badInput(
      `${name} cannot be ${verb}: the source overrides ${name}=${value} at ${place.file}:${place.line}. Remove that line, or put it between #ifndef ${bareName(name)} and #endif.`,
    );
  }
}

/** Where the text leaves it open, the driver tells. A macro may count only beside some values of the others. */
async function isRead(engine: Engine, start: Build, macro: SweptMacro, among: Configuration[], options: LaunchOptions) {
  if (macro.read === "surely" || (macro.read === "tested" && macro.values.length === 1)) return true;
  const { signal, timeoutSeconds } = options;
  const poisoned = among.map(({ defines }) => ({ ...defines, [macro.name]: POISON }));
  const programs = new Map(poisoned.map((defines) => [JSON.stringify(defines), defines]));
  // Unnamed, it can still be read through another define, or a name that is pasted together.
  for (const defines of [...programs.values()].slice(0, macro.read === "maybe" ? undefined : 1)) {
    const { project, target, role } = withDefines(start, defines);
    const { result } = await engine.builds.build(project, target, { signal, timeoutSeconds, role, isOfSweep: true });
    if (!result.ok) return true;
  }
  return false;
}

/** Refuses a sweep whose configurations would be one program, among which only noise could find a winner. */
export async function checkMacros(
  engine: Engine,
  start: Build,
  configurations: Configuration[],
  options: LaunchOptions,
  verb = "swept",
): Promise<void> {
  const { local = [] } = start.project.document.tune ?? {};
  const inSizes = new Set([
    ...namesInSetup(start),
    ...namesIn(local.join(" "), scopeOf(start.project.document.defines ?? {})),
  ]);
  for (const macro of sweptMacrosOf(start)) {
    const { name, read, defaults } = macro;
    await checkNotOverridden(start, macro, options, verb);
    if (inSizes.has(name) || (await isRead(engine, start, macro, configurations, options))) continue;
    throw badInput(
      read === "tested" && defaults.length === 0
        ? `${name} cannot be ${verb}: the source only asks whether it is defined, which it is for every value. Write #if ${name}.`
        : `${name} cannot be ${verb}: neither the source nor a size or an argument uses it. Check its spelling, use it, or ${verb === "swept" ? "take it out of the sweep" : "leave it out"}.`,
    );
  }
}
