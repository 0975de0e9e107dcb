import type { Kernel, Launch, Parameter } from "@clplay/protocol";
import { describeParameter } from "./parameters.ts";
import { kernelNamed } from "./usage.ts";

const lacking = <Named extends { name: string }>(these: Named[], those: Named[]) =>
  these.filter(({ name }) => !those.some((other) => other.name === name));

const typesOf = (parameters: Parameter[] = []) => parameters.map(describeParameter).join();

/** A build's kernels, and the text that it was made from. */
export interface BuiltKernels {
  kernels: Kernel[];
  source: string;
}

/** A kernel's parameters and body, without spaces. None where a macro makes it. */
function definitionOf({ name }: Kernel, source: string): string | undefined {
  const [text] =
    source.split(new RegExp(`\\bvoid\\s+${name}\\s*\\(`))[1]?.split(/\b(?:__)?kernel\s+(?:void|__attr)/) ?? [];
  return text?.slice(0, text.lastIndexOf("}") + 1).replace(/\s/g, "");
}

/**
 * Makes a launch follow what was renamed between two builds. A kernel is renamed if one with its very text has come as
 * it went, and a parameter if it is the only change to the signature. Anything more may be another program, which must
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
    const changed = old.parameters.flatMap(({ name }, at) => {
      const to = now.parameters?.[at]?.name;
      return name === to ? [] : [{ from: name, to }];
    });
    const [{ from, to } = { from: "" }] = changed;
    const names = launch.args?.map(({ name }) => name) ?? [];
    const isRename = changed.length === 1 && typesOf(old.parameters) === typesOf(now.parameters);
    if (!isRename || !names.includes(from) || names.includes(to)) return launch;
    return { ...launch, args: launch.args?.map((given) => (given.name === from ? { ...given, name: to } : given)) };
  };
}
