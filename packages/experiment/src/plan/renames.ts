import type { Kernel, Launch } from "@clplay/protocol";
import { kernelNamed } from "./usage.ts";

const lacking = <Named extends { name: string }>(these: Named[], those: Named[]) =>
  these.filter(({ name }) => !those.some((other) => other.name === name));

/** A build's kernels, and the text that it was made from. */
export interface BuiltKernels {
  kernels: Kernel[];
  source: string;
}

/** A kernel's parameters and body, without spaces and comments. None where a macro makes it. */
function definitionOf({ name }: Kernel, source: string, renamed?: Map<string, string>): string | undefined {
  const [text] =
    source.split(new RegExp(`\\bvoid\\s+${name}\\s*\\(`))[1]?.split(/\b(?:__)?kernel\s+(?:void|__attr)/) ?? [];
  return text
    ?.slice(0, text.lastIndexOf("}") + 1)
    .replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "")
    .replace(/(?<![.\w])\w+/g, (word) => renamed?.get(word) ?? word)
    .replace(/\s/g, "");
}

/**
 * Makes a launch follow what was renamed between two builds. A kernel is renamed if one with its very text has come as
 * it went, and parameters if their names are all that has changed in it. Anything more may be another program, which must
 * not get this one's checks. A launch that needs no change is returned itself.
 */
export function followingRenames(before: BuiltKernels, after: BuiltKernels): (launch: Launch) => Launch {
  const [gone, come] = [lacking(before.kernels, after.kernels), lacking(after.kernels, before.kernels)];
  return (launch) => {
    const [old, now] = [kernelNamed(before.kernels, launch.kernel), kernelNamed(after.kernels, launch.kernel)];
    if (!old?.parameters) return launch;
    if (!now) {
      const text = definitionOf(old, before.source);
      const alike = (kernels: Kernel[], source: string) =>
        kernels.filter((kernel) => definitionOf(kernel, source) === text);
      const [went, came] = [alike(gone, before.source), alike(come, after.source)];
      // A reference often starts as a copy, and then their order tells them apart.
      const heir = text && went.length === came.length && came[went.indexOf(old)];
      return heir ? { ...launch, kernel: heir.name } : launch;
    }
    const names = new Map(old.parameters.map(({ name }, at) => [name, now.parameters?.[at]?.name ?? name]));
    const given = launch.args?.map(({ name = "" }) => name) ?? [];
    const wanted = given.map((name) => names.get(name) ?? name);
    const isAffected = wanted.join() !== given.join() && new Set(wanted).size === new Set(given).size;
    const text = definitionOf(old, before.source, names);
    if (!isAffected || !text || text !== definitionOf(now, after.source)) return launch;
    return {
      ...launch,
      args: launch.args?.map((own) => ({ ...own, name: names.get(own.name ?? "") ?? own.name })),
    };
  };
}
