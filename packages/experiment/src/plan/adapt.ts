import {
  type Argument,
  type BufferSpec,
  type ClDocument,
  type Kernel,
  type Launch,
  messageOf,
  type Parameter,
  referenceWithin,
  type Setup,
  type TuneSpec,
  textFilesOf,
} from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { macroUseIn } from "@clplay/source/macros";
import { builtinLayout, encodeElement, product } from "../data/index.ts";
import { withLaunch } from "./complete.ts";
import { describeParameter, elementType, isMemoryFor, kindOf, kindOfArgument, suits } from "./parameters.ts";
import { kernelNamed, passesOf, withoutUnusedBuffers } from "./usage.ts";

export const setupOf = ({ buffers = {}, launches = [] }: ClDocument): Setup => ({ buffers, launches });

/** Gives arguments by position the names of their parameters. Those left over could never get one. */
export function withNamedArguments(launch: Launch, kernels: Kernel[]): Launch {
  const { parameters } = kernelNamed(kernels, launch.kernel) ?? {};
  if (!parameters || !launch.args) return launch;
  const unclaimed = parameters.filter((parameter) => !launch.args?.some(({ name }) => name === parameter.name));
  const args = launch.args.map((argument) => ({ ...argument, name: argument.name ?? unclaimed.shift()?.name }));
  return { ...launch, args: args.filter(({ name }) => name !== undefined) };
}

/** Why the kernel, as it is now, cannot take a named argument. */
export function misfitOf(argument: Argument, kernel: Kernel | undefined, buffers: Setup["buffers"]) {
  if (!kernel?.parameters) return undefined;
  const parameter = kernel.parameters.find(({ name }) => name === argument.name);
  if (!parameter) return "the kernel has no such parameter";
  const spec = entryOf(buffers, argument.buffer);
  if (spec ? !isMemoryFor(spec, parameter) : kindOf(parameter) !== kindOfArgument(argument, buffers))
    return `the parameter is now ${describeParameter(parameter)}`;
  const layout = builtinLayout(elementType(parameter));
  try {
    if (layout && argument.value !== undefined) encodeElement(argument.value, layout);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Floats may be passed on purpose to a pointer to `float4`, but then there are enough of them for the launch. */
function takesType(parameter: Parameter, spec: BufferSpec, { global = [] }: Launch): boolean {
  const { type = elementType(parameter), count } = spec;
  if (spec.image || type === elementType(parameter) || elementType(parameter) === "void") return true;
  const [held, wanted] = [type, elementType(parameter)].map(builtinLayout);
  if (!held || !suits(spec, parameter)) return false;
  const isShort =
    wanted && wanted.size > held.size && Number(count) * held.size < product(global.map(Number)) * wanted.size;
  return !isShort;
}

/**
 * The setup as the kernels can run it now: what an edit of the source has made meaningless is left open, and what no
 * launch takes is left out. A check stays even if its reference kernel is gone, since the run must not pass without it.
 */
export function adaptSetup(setup: Setup, kernels: Kernel[]): Setup {
  function adapt(launch: Launch): Launch {
    const kernel = kernelNamed(kernels, launch.kernel);
    const { args } = withNamedArguments(launch, kernels);
    return args ? { ...launch, args: args.filter((argument) => !misfitOf(argument, kernel, setup.buffers)) } : launch;
  }
  const launches = setup.launches.filter(({ kernel }) => kernelNamed(kernels, kernel)).map(adapt);
  const isOpen = setup.launches.length === 0 && kernels.length > 0;
  const launched = isOpen ? withLaunch(setup, kernels, true).launches : launches;
  const passes = launched.flatMap((launch) => passesOf(launch, setup.buffers, kernels));
  const adaptBuffer = (name: string, spec: BufferSpec): BufferSpec => {
    const own = passes.filter(({ buffer }) => buffer === name);
    const { type: _type, ...untyped } = spec;
    const keepsType = own.some(({ parameter, launch }) => !parameter || takesType(parameter, spec, launch));
    const reference = referenceWithin(spec.expect)?.map(adapt);
    return {
      ...(keepsType || own.length === 0 ? spec : untyped),
      ...(reference && { expect: { ...spec.expect, reference } }),
    };
  };
  const buffers = Object.fromEntries(
    Object.entries(setup.buffers).map(([name, spec]) => [name, adaptBuffer(name, spec)]),
  );
  return { buffers: withoutUnusedBuffers({ buffers, launches: launched }, kernels).buffers, launches };
}

/** The arguments of launched kernels that `adaptSetup` leaves open. `at` counts all of the setup's launches. */
export const misfitsIn = ({ launches, buffers }: Setup, kernels: Kernel[]) =>
  launches.flatMap((launch, at) =>
    (withNamedArguments(launch, kernels).args ?? []).flatMap((argument) => {
      const why = misfitOf(argument, kernelNamed(kernels, launch.kernel), buffers);
      const text = `What was set for ${argument.name} of ${launch.kernel} is not used: ${why}.`;
      return why ? [{ at, name: argument.name, text }] : [];
    }),
  );

/** A sweep whose launch has moved to the index `at`. At -1 it is gone, and its local sizes go with it. */
export function withSweptLaunch(tune: TuneSpec | undefined, at: number): TuneSpec | undefined {
  if (!tune || at === (tune.launch ?? 0)) return tune;
  const { launch: _launch, local: _local, ...rest } = tune;
  return at < 0 ? rest : { ...tune, launch: at };
}

function namesSweptMacro(document: ClDocument): boolean {
  const texts = Object.values(textFilesOf(document));
  return Object.keys(document.tune?.defines ?? {}).some((name) =>
    texts.some((text) => macroUseIn(text, name).read !== "never"),
  );
}

/** Where none of the launched kernels is left, their steps go too, and their sweep unless the source still has its macros. */
export function adaptDocument(document: ClDocument, kernels: Kernel[]): ClDocument & Setup {
  const { buffers = {}, launches = [], steps: _steps, tune, ...rest } = document;
  const setup = adaptSetup({ buffers, launches }, kernels);
  if (launches.length > 0 && setup.launches.length === 0)
    return { ...rest, ...setup, ...(namesSweptMacro(document) && { tune: withSweptLaunch(tune, 0) }) };
  const left = launches.flatMap(({ kernel }, at) => (kernels.some(({ name }) => name === kernel) ? at : []));
  const swept = (launches.length > 0 ? left : [0]).indexOf(tune?.launch ?? 0);
  return { ...document, ...setup, ...(tune && { tune: withSweptLaunch(tune, swept) }) };
}
