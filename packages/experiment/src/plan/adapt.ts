import {
  type Argument,
  type BufferSpec,
  type ClDocument,
  type Kernel,
  type Launch,
  type Parameter,
  type Setup,
  type TuneSpec,
  textFilesOf,
} from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { macroUseIn } from "@clplay/source/macros";
import { builtinLayout, encodeElement, product } from "../data/index.ts";
import { allLaunches, elementType, kindOf, kindOfArgument, suits } from "./parameters.ts";

export const setupOf = ({ buffers = {}, launches = [] }: ClDocument): Setup => ({ buffers, launches });

export function withoutUnusedBuffers(setup: Setup): Setup {
  const namesIn = (launches: Launch[]) =>
    new Set(launches.flatMap(({ args = [] }) => args.map(({ buffer }) => buffer)));
  const only = (names: Set<unknown>) =>
    Object.fromEntries(Object.entries(setup.buffers).filter(([name]) => names.has(name)));
  return { ...setup, buffers: only(namesIn(allLaunches({ ...setup, buffers: only(namesIn(setup.launches)) }))) };
}

function takesValue(parameter: Parameter, { value }: Argument): boolean {
  const layout = builtinLayout(elementType(parameter));
  try {
    if (layout && value !== undefined) encodeElement(value, layout);
    return true;
  } catch {
    return false;
  }
}

/** Floats may be passed on purpose to a pointer to `float4`, but then there are enough of them for the launch. */
function takesBuffer(parameter: Parameter, spec: BufferSpec, { global = [] }: Launch): boolean {
  const { type = elementType(parameter), count } = spec;
  if (spec.image || type === elementType(parameter) || elementType(parameter) === "void") return true;
  const [held, wanted] = [type, elementType(parameter)].map(builtinLayout);
  if (!held || !suits(spec, parameter)) return false;
  const isShort =
    wanted && wanted.size > held.size && Number(count) * held.size < product(global.map(Number)) * wanted.size;
  return !isShort;
}

function adaptLaunch(launch: Launch, buffers: Setup["buffers"], kernels: Kernel[]): Launch[] {
  const kernel = kernels.find(({ name }) => name === launch.kernel);
  const { parameters } = kernel ?? {};
  if (!parameters || !launch.args) return kernel ? [launch] : [];
  const unclaimed = parameters.filter((parameter) => !launch.args?.some(({ name }) => name === parameter.name));
  const args = launch.args.flatMap((argument) => {
    const parameter =
      argument.name === undefined ? unclaimed.shift() : parameters.find(({ name }) => name === argument.name);
    if (!parameter || kindOf(parameter) !== kindOfArgument(argument, buffers)) return [];
    const spec = entryOf(buffers, argument.buffer);
    const fits = spec ? takesBuffer(parameter, spec, launch) : takesValue(parameter, argument);
    return fits ? [{ ...argument, name: parameter.name }] : [];
  });
  return [{ ...launch, args }];
}

/** Leaves out what an edit of the source has made meaningless, so that it is proposed anew. The rest stays. */
export function adaptSetup(setup: Setup, kernels: Kernel[]): Setup {
  const adapt = (launches: Launch[]) => launches.flatMap((launch) => adaptLaunch(launch, setup.buffers, kernels));
  const withoutLostReference = ({ expect, ...spec }: BufferSpec): BufferSpec => {
    if (!expect?.reference) return expect ? { ...spec, expect } : spec;
    const reference = adapt(expect.reference);
    return reference.length === expect.reference.length ? { ...spec, expect: { ...expect, reference } } : spec;
  };
  const buffers = Object.fromEntries(
    Object.entries(setup.buffers).map(([name, spec]) => [name, withoutLostReference(spec)]),
  );
  const adapted = { buffers, launches: adapt(setup.launches) };
  const sizeOf = (of: Setup) => allLaunches(of).reduce((sum, { args = [] }) => sum + 1 + args.length, 0);
  return sizeOf(adapted) === sizeOf(setup) ? adapted : withoutUnusedBuffers(adapted);
}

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
