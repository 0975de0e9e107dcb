import {
  type Argument,
  type BufferSpec,
  type Kernel,
  type Launch,
  type Parameter,
  referenceWithin,
  type Setup,
} from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { entryOf, openCopyOf } from "@clplay/protocol/records";
import { lacksSize } from "./buffers.ts";
import { about, kernelIn, type PlanContext } from "./context.ts";
import { imageOf, withKindOf } from "./images.ts";
import { type Inheritance, inheritanceFrom, sizedLike } from "./inherit.ts";
import { withRoomForOffsets } from "./offsets.ts";
import { elementType, isMemoryFor, kindOf, parametersOf, suits } from "./parameters.ts";
import { Proposal } from "./propose.ts";
import { refuseEnqueuing, refuseUnsupported } from "./unsupported.ts";
import { passesOf } from "./usage.ts";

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

/** With no launches, a program's only kernel is meant or, where `anyKernel` allows it, its first. */
export function withLaunch(setup: Setup, kernels: Kernel[], anyKernel = false): Setup {
  if (setup.launches.length > 0) return setup;
  const [first] = kernels;
  if (!first) throw badInput("The program has no kernel to run.");
  if (kernels.length > 1 && !anyKernel)
    throw badInput(`The program has several kernels. Choose one: ${kernels.map(({ name }) => name).join(", ")}.`);
  return { ...setup, launches: [{ kernel: first.name }] };
}

/** A size where its content brings none and, if it asks for them, an input and an image's format. */
function filledIn({ propose, ...spec }: BufferSpec, { count, shape, image, init }: BufferSpec = {}): BufferSpec {
  return {
    ...spec,
    ...(lacksSize(spec) && { ...(count && { count }), ...(shape && { shape }) }),
    ...(propose && { init: spec.init ?? init, ...(image && { image: spec.image ?? image }) }),
  };
}

/** Whether anything is left to propose. Before a build, the launches are taken to have all their arguments. */
export const leavesOpen = ({ launches, buffers }: Setup, kernels: Kernel[] = []) =>
  launches.length === 0 ||
  Object.values(buffers).some((spec) => spec.propose || lacksSize(spec)) ||
  launches.some(
    ({ kernel, global, args = [] }) =>
      !global || args.length < (kernels.find(({ name }) => name === kernel)?.parameterCount ?? 1),
  );

/** Gives every launch its sizes and all its arguments, by name and in the kernel's order. */
export function completeSetup(setup: Setup, context: PlanContext): Setup {
  const buffers = openCopyOf(setup.buffers);

  function complete(launch: Launch, like?: Launch, inherited?: Inheritance): Launch {
    const kernel = kernelIn(context, launch.kernel);
    return about(`Kernel ${kernel.name}`, () => {
      const parameters = parametersOf(kernel, launch, buffers);
      const own = matchArguments(parameters, launch.args);
      const given = parameters.map((parameter, at) => own[at] ?? inherited?.(parameter));
      refuseUnsupported(parameters, given, context.source);
      refuseEnqueuing(kernel.name, context);
      const passed = parameters.flatMap((parameter, at) => {
        const name = given[at] ? given[at].buffer : parameter.name;
        const spec = entryOf(buffers, name);
        if (!name || !spec || !isMemoryFor(spec, parameter)) return [];
        if (!given[at] && !suits(spec, parameter)) return [];
        const typed =
          kindOf(parameter) === "image"
            ? { ...spec, ...(spec.image && { image: withKindOf(parameter, spec.image) }) }
            : { ...spec, type: spec.type ?? elementType(parameter) };
        // Its files are read for their sizes before its format has been proposed.
        buffers[name] = typed.type || typed.image ? typed : { ...typed, image: imageOf(parameter, "FLOAT", []).image };
        return [{ name, parameter, spec: typed }];
      });
      const open = passed.filter(({ spec }) => spec.propose || lacksSize(spec));
      const sized = launch.global || !like ? launch : sizedLike(launch, like, context);
      const isWhole = sized.global && !given.includes(undefined) && open.length === 0;
      const isShared = (parameter: Parameter) => {
        const name = given[parameters.indexOf(parameter)]?.buffer ?? parameter.name;
        const others = like ? [] : setup.launches.filter((other) => other !== launch);
        return others.some((other) => passesOf(other, buffers, context.kernels).some(({ buffer }) => buffer === name));
      };
      const proposal = isWhole
        ? undefined
        : new Proposal({ kernel, parameters, given, launch: sized, buffers, context, isShared });
      for (const { name, spec, parameter } of open) buffers[name] = filledIn(spec, proposal?.memoryFor(parameter));
      const args = parameters.map((parameter, at) => ({
        name: parameter.name,
        ...(given[at] ?? proposal?.argumentFor(parameter)),
      }));
      // A required size is not written down, so that the launch follows the source and its defines.
      const local = launch.local ?? (kernel.requiredWorkGroupSize ? undefined : proposal?.extent.group);
      return { ...sized, global: sized.global ?? proposal?.extent.global, ...(local && { local }), args };
    });
  }

  const launches = setup.launches.map((launch) => complete(launch));
  for (const [name, spec] of Object.entries(buffers)) {
    const open = referenceWithin(spec.expect);
    if (!open) continue;
    const last = launches.findLastIndex(({ args }) => args?.some(({ buffer }) => buffer === name));
    const pipeline = { buffers, launches: launches.slice(0, last + 1) };
    const reference: Launch[] = [];
    for (const launch of open)
      reference.push(complete(launch, launches[last], inheritanceFrom(pipeline, name, reference, context.kernels)));
    buffers[name] = { ...buffers[name], expect: { ...spec.expect, reference } };
  }
  return withRoomForOffsets({ buffers: { ...buffers }, launches }, setup);
}
