// What the user has set, as opposed to what a run makes of it.
import {
  adaptDocument,
  kernelNamed,
  passesOf,
  setupOf,
  withEachLaunch,
  withLaunch,
  withNamedArguments,
  withoutUnusedBuffers,
} from "@clplay/experiment/plan";
import type { Argument, BufferSpec, ClDocument, Kernel, Launch, Setup } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";

/** A launch of the run by its index, or one of the reference that `checks` a buffer. */
export type Place = number | { checks: string; at: number };

/** The document as Run and Tune take it, once its kernels are known. */
export const asLaunched = (document: ClDocument, kernels: Kernel[]): ClDocument =>
  kernels.length > 0 ? adaptDocument(document, kernels) : document;

/** Whether the source has none of the launched kernels. */
export const isReplaced = ({ launches = [] }: ClDocument, kernels: Kernel[]) =>
  launches.length > 0 && !launches.some(({ kernel }) => kernelNamed(kernels, kernel));

/** The launches that the kernels have, with all that was set for them: also what no longer fits, since it may again. */
export function ownSetup(document: ClDocument, kernels: Kernel[]): Setup {
  const { buffers, launches } = setupOf(isReplaced(document, kernels) ? { ...document, buffers: {} } : document);
  const present = { buffers, launches: launches.filter(({ kernel }) => kernelNamed(kernels, kernel)) };
  return withEachLaunch(withLaunch(present, kernels, true), (launch) => withNamedArguments(launch, kernels));
}

/** Puts back the launches of kernels that are gone for now, such as one that is commented out, unless all are. */
export function withLostLaunches(setup: Setup, { buffers = {}, launches = [] }: ClDocument, kernels: Kernel[]): Setup {
  const lost = [...launches.entries()].filter(([, { kernel }]) => !kernelNamed(kernels, kernel));
  if (lost.length === launches.length) return setup;
  const merged = [...setup.launches];
  for (const [at, launch] of lost) merged.splice(at, 0, launch);
  const theirs = withoutUnusedBuffers({ buffers, launches: lost.map(([, launch]) => launch) }).buffers;
  return { launches: merged, buffers: { ...theirs, ...setup.buffers } };
}

export const launchAt = ({ buffers, launches }: Setup, place: Place) =>
  typeof place === "number" ? launches[place] : entryOf(buffers, place.checks)?.expect?.reference?.[place.at];

export function withLaunchAt(setup: Setup, place: Place, change: (launch: Launch) => Launch): Setup {
  const target = launchAt(setup, place);
  return withEachLaunch(setup, (launch) => (launch === target ? change(launch) : launch));
}

/** A binary may not tell its parameters' names. The plan then calls them arg0, arg1 and so on. */
export const nameOf = ({ name }: Argument, at: number) => name ?? `arg${at}`;

export const argumentOf = (launch: Launch | undefined, name: string) =>
  launch?.args?.find((argument, at) => nameOf(argument, at) === name);

/** With no argument, the parameter is left open. */
export function withArgument(launch: Launch, name: string, argument?: Argument): Launch {
  const { args = [] } = launch;
  const old = argumentOf(launch, name);
  const named = argument ? [{ name, ...(old?.type && { type: old.type }), ...argument }] : [];
  return { ...launch, args: old ? args.toSpliced(args.indexOf(old), 1, ...named) : [...args, ...named] };
}

export const withoutBuffers = (buffers: Setup["buffers"], names: string[]) =>
  Object.fromEntries(Object.entries(buffers).filter(([name]) => !names.includes(name)));

/** A buffer goes with the last launch that took it. */
export function withoutAbandoned(before: Setup, after: Setup, kernels: Kernel[]): Setup {
  const [had, has] = [before, after].map((setup) => Object.keys(withoutUnusedBuffers(setup, kernels).buffers));
  return { ...after, buffers: withoutBuffers(after.buffers, had?.filter((name) => !has?.includes(name)) ?? []) };
}

const withoutBlanks = <Fields extends object>(fields: Fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;

const isAllOpen = ({ propose, ...rest }: BufferSpec) => propose && Object.keys(withoutBlanks(rest)).length === 0;

/** Once the last setting of a buffer or a launch has been reset, nothing is left of it. */
export function tidied(setup: Setup, kernels: Kernel[]): Setup {
  const isImplied = ({ name, buffer, offset }: Argument) => name === buffer && offset === undefined;
  const references = Object.values(setup.buffers).flatMap(({ expect }) => expect?.reference ?? []);
  const needed = [
    ...setup.launches.flatMap(({ args = [] }) => args.filter((argument) => !isImplied(argument))),
    ...references.flatMap((launch) => passesOf(launch, setup.buffers, kernels)),
  ].map(({ buffer }) => buffer);
  const empty = Object.entries(setup.buffers).flatMap(([name, spec]) =>
    isAllOpen(spec) && !needed.includes(name) ? [name] : [],
  );
  const { buffers, launches } = withEachLaunch(
    { ...setup, buffers: withoutBuffers(setup.buffers, empty) },
    (launch) => {
      const args = launch.args?.filter(({ buffer }) => !empty.some((name) => name === buffer));
      return withoutBlanks({ ...launch, args: args?.length ? args.map(withoutBlanks) : undefined });
    },
  );
  return {
    launches,
    buffers: Object.fromEntries(Object.entries(buffers).map(([name, spec]) => [name, withoutBlanks(spec)])),
  };
}
