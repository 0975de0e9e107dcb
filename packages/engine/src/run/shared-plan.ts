import { ClplayError, type Device, isErrorOf } from "@clplay/protocol";
import { isBuilt } from "../build/built.ts";
import type { Engine } from "../engine.ts";
import { type Launchable, type LaunchableBuild, withDocument } from "./launchable.ts";
import { completedSetup } from "./plan.ts";
import { fittedOnce, guessesOf } from "./watch/fit.ts";

/** A program as it would be on a device that has the least of each limit. */
function withLeastLimits(first: Launchable, all: Launchable[]): Launchable {
  const least = (limitOf: (device: Device) => number) => Math.min(...all.map(({ target }) => limitOf(target.device)));
  const device = {
    ...first.program.device,
    maxWorkGroupSize: least((one) => one.maxWorkGroupSize),
    maxWorkItemSizes: [0, 1, 2].map((axis) => least((one) => one.maxWorkItemSizes[axis] ?? 1)),
    localMemoryBytes: least((one) => one.localMemoryBytes),
    maxConstantBytes: least((one) => one.maxConstantBytes),
    maxAllocationBytes: least((one) => one.maxAllocationBytes),
  };
  const kernels = first.kernels.map((kernel) => {
    const same = all.flatMap((build) => build.kernels.filter(({ name }) => name === kernel.name));
    return { ...kernel, workGroupSize: Math.min(...same.map(({ workGroupSize }) => workGroupSize)) };
  });
  return { ...first, kernels, program: { ...first.program, device } };
}

/**
 * Gives all builds the same buffers and launches, since results of different proposals cannot be compared. Where none
 * fit all devices, those of one are taken, and the others' runs say why they cannot follow.
 */
export async function withSharedPlan(
  engine: Engine,
  builds: LaunchableBuild[],
  options: Parameters<typeof fittedOnce>[2],
): Promise<LaunchableBuild[]> {
  const built = builds.filter(isBuilt);
  const first = built.find(({ target }) => target.device.type !== "simulator") ?? built[0];
  if (!first || built.length < 2) return builds;
  for (const planner of [withLeastLimits(first, built), ...built]) {
    try {
      const { built: fitted, diagnostics, outcome } = await fittedOnce(engine, planner, options);
      const setup = await completedSetup(fitted, options.signal);
      const unfitted = outcome && "sighting" in outcome ? undefined : guessesOf(planner).names;
      return builds.map((build) => ({
        ...withDocument(build, setup),
        unfitted,
        fieldWarnings: [...build.fieldWarnings, ...diagnostics],
      }));
    } catch (error) {
      if (isErrorOf(error, "cancelled") || !(error instanceof ClplayError)) throw error;
    }
  }
  return builds;
}
