import type { Kernel, Launch, Parameter } from "@clplay/protocol";
import { describeParameter } from "./parameters.ts";
import { kernelNamed } from "./usage.ts";

const lacking = <Named extends { name: string }>(these: Named[], those: Named[]) =>
  these.filter(({ name }) => !those.some((other) => other.name === name));

const typesOf = (parameters: Parameter[] = []) => parameters.map(describeParameter).join();
const signatureOf = ({ parameters }: Kernel) =>
  parameters && `${typesOf(parameters)} ${parameters.map(({ name }) => name)}`;

/**
 * Makes a launch follow what was renamed between two builds. A kernel is renamed if one with its very signature has
 * come as it went, and a parameter if it is the only change to the signature. Anything more may be another program.
 * A launch that needs no change is returned itself.
 */
export function followingRenames(before: Kernel[], after: Kernel[]): (launch: Launch) => Launch {
  const [gone, come] = [lacking(before, after), lacking(after, before)];
  return (launch) => {
    const [old, now] = [kernelNamed(before, launch.kernel), kernelNamed(after, launch.kernel)];
    if (!old?.parameters) return launch;
    if (!now) {
      const alike = (kernels: Kernel[]) => kernels.filter((kernel) => signatureOf(kernel) === signatureOf(old));
      // A kernel and its reference are often alike, and then their order tells them apart.
      const heir = alike(gone).length === alike(come).length && alike(come)[alike(gone).indexOf(old)];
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
