import type { Argument, Kernel, Launch, Parameter, Setup } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { builtinLayout, uniformScalar } from "../data/index.ts";
import { lacksSize } from "./buffers.ts";
import { about, kernelIn, type PlanContext } from "./context.ts";
import { allLaunches, elementType, kindOf, kindOfArgument, parametersOf } from "./parameters.ts";
import { Proposal } from "./propose.ts";

/** Each parameter's argument. A name wins over a position. */
export function matchArguments(parameters: Parameter[], args: Argument[] = []): (Argument | undefined)[] {
  const stray = args.find(({ name }) => name !== undefined && !parameters.some((parameter) => parameter.name === name));
  if (stray)
    throw badInput(`it has no parameter "${stray.name}". It has: ${parameters.map(({ name }) => name).join(", ")}`);
  const twice = args.find(
    ({ name }, at) => name !== undefined && args.findIndex((other) => other.name === name) !== at,
  );
  if (twice) throw badInput(`${twice.name} is given twice`);
  const unnamed = args.filter(({ name }) => name === undefined);
  if (unnamed.length > 0 && args.length !== parameters.length)
    throw badInput(`it takes ${parameters.length} arguments, and ${args.length} are given`);
  return parameters.map((parameter) => args.find(({ name }) => name === parameter.name) ?? unnamed.shift());
}

/** Whether a buffer holds the scalars that a pointer points to. Nothing can be said of structs without the compiler. */
export function holdsSameScalars(type: string | undefined, parameter: Parameter): boolean {
  const [held, wanted] = [type ?? "", elementType(parameter)].map((name) => builtinLayout(name));
  if (kindOf(parameter) !== "buffer" || elementType(parameter) === "void") return true;
  return held && wanted ? uniformScalar(held) === uniformScalar(wanted) : !held || !wanted;
}

export function withoutUnusedBuffers(setup: Setup): Setup {
  const namesIn = (launches: Launch[]) =>
    new Set(launches.flatMap(({ args = [] }) => args.map(({ buffer }) => buffer)));
  const only = (names: Set<unknown>) =>
    Object.fromEntries(Object.entries(setup.buffers).filter(([name]) => names.has(name)));
  return { ...setup, buffers: only(namesIn(allLaunches({ ...setup, buffers: only(namesIn(setup.launches)) }))) };
}

/** Leaves out what an edit of the source has made meaningless, so that it is proposed anew. The rest stays. */
export function adaptSetup({ launches, buffers }: Setup, kernels: Kernel[]): Setup {
  const kept = launches.flatMap((launch) => {
    const kernel = kernels.find(({ name }) => name === launch.kernel);
    const { parameters } = kernel ?? {};
    if (!parameters) return kernel ? [launch] : [];
    const args = launch.args?.flatMap((argument, at) => {
      const parameter =
        argument.name === undefined ? parameters[at] : parameters.find(({ name }) => name === argument.name);
      if (!parameter || kindOf(parameter) !== kindOfArgument(argument, buffers)) return [];
      const { type } = buffers[argument.buffer ?? ""] ?? {};
      const fits = type === undefined || type === elementType(parameter) || holdsSameScalars(type, parameter);
      return fits ? [{ ...argument, name: parameter.name }] : [];
    });
    return [{ ...launch, args }];
  });
  const isWhole =
    kept.length === launches.length && kept.every(({ args }, at) => args?.length === launches[at]?.args?.length);
  return isWhole ? { buffers, launches: kept } : withoutUnusedBuffers({ buffers, launches: kept });
}

/** With no launches, a program's only kernel is meant or, where `anyKernel` allows it, its first. */
export function withLaunch(setup: Setup, kernels: Kernel[], anyKernel = false): Setup {
  if (setup.launches.length > 0) return setup;
  const [first] = kernels;
  if (!first) throw badInput("The program has no kernel to run.");
  if (kernels.length > 1 && !anyKernel)
    throw badInput(`The program has several kernels. Choose one: ${kernels.map(({ name }) => name).join(", ")}.`);
  return { ...setup, launches: [{ kernel: first.name }] };
}

/** Gives every launch its sizes and all its arguments, by name and in the kernel's order. */
export function completeSetup(setup: Setup, context: PlanContext): Setup {
  const buffers = { ...setup.buffers };

  function complete(launch: Launch, like?: Launch): Launch {
    const kernel = kernelIn(context, launch.kernel);
    return about(`Kernel ${kernel.name}`, () => {
      const parameters = parametersOf(kernel, launch, buffers);
      const inherited = (name: string) => like?.args?.find((argument) => argument.name === name);
      const given = matchArguments(parameters, launch.args).map(
        (argument, at) => argument ?? inherited(parameters[at]?.name ?? ""),
      );
      const passed = parameters.flatMap((parameter, at) => {
        const name = given[at] ? given[at].buffer : parameter.name;
        const spec = name !== undefined && Object.hasOwn(buffers, name) ? buffers[name] : undefined;
        if (!name || !spec || kindOf(parameter) !== (spec.image ? "image" : "buffer")) return [];
        buffers[name] = spec.image ? spec : { ...spec, type: spec.type ?? elementType(parameter) };
        return [{ name, parameter, spec: buffers[name] }];
      });
      const unsized = passed.filter(({ spec }) => lacksSize(spec));
      const sized = { ...launch, global: launch.global ?? like?.global };
      const isWhole = sized.global && !given.includes(undefined) && unsized.length === 0;
      const proposal = isWhole ? undefined : new Proposal(kernel, parameters, given, sized, buffers, context);
      for (const { name, spec, parameter } of unsized) buffers[name] = proposal?.sized(spec, parameter) ?? spec;
      const args = parameters.map((parameter, at) => ({
        name: parameter.name,
        ...(given[at] ?? proposal?.argumentFor(parameter)),
      }));
      const local = proposal?.local ?? launch.local;
      return { ...launch, global: proposal?.global ?? sized.global, ...(local && { local }), args };
    });
  }

  const launches = setup.launches.map((launch) => complete(launch));
  for (const [name, spec] of Object.entries(buffers)) {
    // A reference launch takes what it leaves open from the last launch that uses the buffer.
    const like = launches.findLast(({ args }) => args?.some(({ buffer }) => buffer === name));
    if (spec.expect?.reference)
      buffers[name] = {
        ...spec,
        expect: { ...spec.expect, reference: spec.expect.reference.map((launch) => complete(launch, like)) },
      };
  }
  return { buffers, launches };
}
