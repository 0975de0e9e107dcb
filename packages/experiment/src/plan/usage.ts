import { type Kernel, type Launch, type Parameter, referenceWithin, type Setup } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { kindOf, launchesOfAnyProgram, suits } from "./parameters.ts";

export const kernelNamed = (kernels: Kernel[], name: string) => kernels.find((kernel) => kernel.name === name);

export interface Pass {
  launch: Launch;
  buffer: string;
  parameter?: Parameter;
}

/** The buffers that a launch takes: those that it names and, for a pointer left open, the one of the parameter's name. */
export function passesOf(launch: Launch, buffers: Setup["buffers"], kernels: Kernel[]): Pass[] {
  const { args = [] } = launch;
  const parameters = kernelNamed(kernels, launch.kernel)?.parameters ?? [];
  const named = args.flatMap(({ name, buffer }) =>
    typeof buffer === "string" ? [{ launch, buffer, parameter: parameters.find((other) => other.name === name) }] : [],
  );
  const open = parameters.filter((parameter) => {
    const spec = entryOf(buffers, parameter.name);
    if (args.some(({ name = parameter.name }) => name === parameter.name)) return false;
    return spec ? suits(spec, parameter) : ["buffer", "image"].includes(kindOf(parameter));
  });
  return [...named, ...open.map((parameter) => ({ launch, buffer: parameter.name, parameter }))];
}

/** Without the kernels, only a buffer that an argument names counts as used. */
export function withoutUnusedBuffers(setup: Setup, kernels: Kernel[] = []): Setup {
  const only = (launches: Launch[]) => {
    const used = launches.flatMap((launch) => passesOf(launch, setup.buffers, kernels)).map(({ buffer }) => buffer);
    return Object.fromEntries(Object.entries(setup.buffers).filter(([name]) => used.includes(name)));
  };
  return { ...setup, buffers: only(launchesOfAnyProgram({ ...setup, buffers: only(setup.launches) })) };
}

/** Changes each launch, those of the references too. */
export const withEachLaunch = ({ buffers, launches }: Setup, change: (launch: Launch) => Launch): Setup => ({
  launches: launches.map(change),
  buffers: Object.fromEntries(
    Object.entries(buffers).map(([name, spec]) => {
      const reference = referenceWithin(spec.expect)?.map(change);
      return [name, reference ? { ...spec, expect: { ...spec.expect, reference } } : spec];
    }),
  ),
});
