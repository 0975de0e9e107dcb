import { documentOf, isErrorOf, limits } from "@clplay/protocol";
import { formatOptions, optionsOf } from "@clplay/source/options";
import {
  clangInput,
  driverMacrosIn,
  macroFlags,
  macroQuestion,
  SourceMap,
  Tree,
  Unsupported,
  withoutMarkers,
} from "@clplay/source/tree";
import { LRUCache } from "lru-cache";
import type { PreparedProgram } from "../../build/prepared-program.ts";
import type { Target } from "../../drivers/catalog.ts";
import type { Engine } from "../../engine.ts";
import { runClang } from "../../language/clang.ts";
import { type Unit, unitOf } from "../../language/unit.ts";
import type { Project } from "../../project/includes.ts";

/** A program as clang understands it, and the way back to the user's files. */
export interface Parsed {
  tree: Tree;
  map: SourceMap;
}

const SECONDS = 20;
const MAIN = "/watched.cl";
const HEADER = "/watched.h";
/** The driver has taken the source, so what this clang would only warn of is of no interest. */
const TREE_FLAGS = [
  "-fsyntax-only",
  "-Wno-everything",
  "-Werror=implicit-function-declaration",
  "-Xclang",
  "-ast-dump=json",
];

const parses = new LRUCache<string, Promise<Parsed>>({ max: 4 });

function macrosOf({ document }: Project, unit: Unit) {
  return driverMacrosIn(unit.files.values(), optionsOf(document, unit.device).defines);
}

async function askDriver({ builds }: Engine, project: Project, unit: Unit, target: Target): Promise<string[]> {
  const macros = macrosOf(project, unit);
  if (macros.size === 0) return [];
  const options = formatOptions({
    ...optionsOf(project.document, target.device),
    defines: new Map(),
    includeFolders: [],
  });
  const document = { ...documentOf("macros.cl", macroQuestion(macros)), options };
  const { result } = await builds.build({ document, isTrusted: project.isTrusted }, target, { role: "run" });
  return result.ok ? macroFlags(macros, result.kernels) : [];
}

async function parse(engine: Engine, project: Project, unit: Unit, target: Target): Promise<Parsed> {
  if (unit.flags.some((flag) => /^-cl-std=.*\+\+/.test(flag))) throw new Unsupported("it is C++ for OpenCL");
  // With no header of clang's own, the built-in macros stay in the text for the driver, whose values can differ.
  const flags = ["-E", "-w", "-cl-no-stdinc", ...(await askDriver(engine, project, unit, target))];
  const { output: preprocessed, originalOf } = await runClang(unit, flags, {
    seconds: SECONDS,
    mostBytes: limits.sourceBytes,
    subject: "the preprocessed source",
  });
  const text = withoutMarkers(preprocessed);
  const input = clangInput(text);
  const alone = {
    ...unit,
    main: MAIN,
    prelude: [],
    files: new Map([
      [MAIN, input.text],
      [HEADER, input.header],
    ]),
    // The user's macros have been expanded once already.
    flags: unit.flags.slice(0, unit.flags.length - optionsOf(project.document, unit.device).defines.size),
    folders: ["/"],
    realFolders: [],
  };
  const { output } = await runClang(alone, [...TREE_FLAGS, "-include", HEADER.slice(1)], {
    seconds: SECONDS,
    mostBytes: limits.treeBytes,
    subject: "clang's tree of it",
  }).catch((error) => {
    // Its place is one in the preprocessed text.
    const fault = isErrorOf(error, "failed") && /\berror: (.*)/.exec(error.message)?.[1];
    throw fault ? new Unsupported(`clang does not take it: ${fault}`) : error;
  });
  const map = new SourceMap(preprocessed, (printed) => {
    const path = originalOf(printed);
    return { name: unit.nameOf(path), text: unit.files.get(path) };
  });
  return { tree: new Tree(text, JSON.parse(output)), map };
}

function remembered(key: string, start: () => Promise<Parsed>): Promise<Parsed> {
  const parsed = parses.get(key) ?? start();
  parses.set(key, parsed);
  parsed.catch(() => parses.delete(key));
  return parsed;
}

export async function parsedProgram(
  engine: Engine,
  { project, job }: PreparedProgram,
  target: Target,
): Promise<Parsed> {
  if (!project) throw new Unsupported("it is a binary");
  return remembered(job.key, () => parse(engine, project, unitOf(project, target.device), target));
}

/** Has clang read a program while the driver builds it, unless clang needs an answer from the driver first. */
export function startParsing(engine: Engine, { project, job }: PreparedProgram, target: Target): void {
  if (!project || parses.has(job.key)) return;
  const unit = unitOf(project, target.device);
  if (macrosOf(project, unit).size === 0) remembered(job.key, () => parse(engine, project, unit, target));
}
