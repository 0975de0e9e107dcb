import { delimiter, join } from "node:path";
import { namesIn, statOf } from "@clplay/jobs/disk";
import type { Tool } from "@clplay/protocol";
import { findOclgrind } from "./drivers/discover.ts";

const listings = new Map<string, { changedAt?: number; programs: { folder: string; file: string }[] }>();

/** Listing `/usr/bin` at every key would take longer than starting the tool. */
function programsIn(folder: string) {
  const changedAt = statOf(folder)?.mtimeMs;
  const known = listings.get(folder);
  if (known && known.changedAt === changedAt) return known.programs;
  const programs = namesIn(folder).map((file) => ({ folder, file }));
  listings.set(folder, { changedAt, programs });
  return programs;
}

/** For each folder of the path, and for some others, its files. */
export const programsOnPath = (...others: string[]) =>
  [...(process.env.PATH ?? "").split(delimiter), ...others].map(programsIn);

/** The newest `NAME-VERSION` on the path, as Debian names them, else plain `NAME`. */
function findNewest(name: string, programs = programsOnPath()): string | undefined {
  const pattern = new RegExp(`^${name}(?:-(\\d+))?(?:\\.exe)?$`);
  const found = programs
    .flatMap((listed) => listed.filter(({ file }) => file.startsWith(name) && pattern.test(file)))
    .map(({ folder, file }) => ({ path: join(folder, file), version: Number(pattern.exec(file)?.[1] ?? 0) }));
  return found.sort((a, b) => b.version - a.version)[0]?.path;
}

/** The variable names a program to use in place of the one on the path; empty, it turns the tool off. */
export function findTool(
  name: string,
  variable: string,
  programs?: ReturnType<typeof programsOnPath>,
): string | undefined {
  const named = process.env[variable];
  if (named === undefined) return findNewest(name, programs);
  return statOf(named)?.isFile() ? named : undefined;
}

export const findClangd = () => findTool("clangd", "CLPLAY_CLANGD");
export const findClang = () => findTool("clang", "CLPLAY_CLANG");

export const installAdvice = (name: string) =>
  process.platform === "linux"
    ? `Install it with your package manager, such as \`sudo apt-get install ${name}\`.`
    : `Install ${name} and put it on the PATH.`;

/** Programs that clplay works without, and does more with. */
export function optionalTools(): Tool[] {
  const tools = [
    { name: "oclgrind", purpose: "a second opinion in Check", path: findOclgrind(process.env) },
    { name: "clangd", purpose: "instant errors, completion and formatting in the editor", path: findClangd() },
    { name: "clang", purpose: "watching kernels in Run and Check, and the preprocessed source", path: findClang() },
  ];
  return tools.map((tool) => (tool.path ? tool : { ...tool, fix: installAdvice(tool.name) }));
}
