import type { Kernel } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { formatBytes } from "@clplay/protocol/limits";
import { describeStatus, statusCodes } from "@clplay/protocol/status";
import { product } from "../data/index.ts";
import type { PlanContext } from "./context.ts";

export interface LaunchSizes {
  /** What the driver says of the kernel. */
  facts: Kernel;
  global: number[];
  local?: number[];
  offset?: number[];
}

const UNIFORM = "-cl-uniform-work-group-size";
const ARM = { extension: "cl_arm_non_uniform_work_group_size", option: "-cl-arm-non-uniform-work-group-size" };

const shown = (sizes: number[]) => sizes.join("×");

/** What a local size that does not divide the global size still needs, if anything. */
function needsOfUnevenGroups({ device, options, isCompiled }: PlanContext): string | undefined {
  const flags = options.split(/\s+/);
  if (!device.nonUniformGroups) {
    if (!device.extensions.includes(ARM.extension)) return `${device.name} cannot run a smaller last group`;
    return flags.includes(ARM.option) ? undefined : `To allow a smaller last group, build with ${ARM.option}`;
  }
  if (flags.includes(UNIFORM)) return `To allow a smaller last group, build without ${UNIFORM}`;
  const language = flags.findLast((flag) => flag.startsWith("-cl-std=")) ?? "";
  if (isCompiled || /=CL(2|3|C\+\+)/i.test(language)) return undefined;
  const version = device.languageVersions.find((listed) => listed >= "CL2") ?? "CL2.0";
  return `To allow a smaller last group, build with -cl-std=${version}`;
}

const isUneven = ({ global, local = [] }: LaunchSizes) => global.some((size, at) => size % (local[at] ?? 1) !== 0);

/** The limit that a driver reports for a kernel is no rule: NVIDIA gives 256 for every one, and runs 1,024. */
export function checkSizes(launch: LaunchSizes, localArgumentBytes: number, context: PlanContext): void {
  const { global, local, offset, facts: kernel } = launch;
  const { device } = context;
  const { requiredWorkGroupSize: required } = kernel;
  const localBytes = kernel.localMemoryBytes + localArgumentBytes;
  if (localBytes > device.localMemoryBytes)
    throw badInput(
      `it needs ${formatBytes(localBytes)} of local memory, over the device's ${formatBytes(device.localMemoryBytes)}`,
    );
  if (offset && offset.length !== global.length)
    throw badInput(`the offset ${shown(offset)} and the global size ${shown(global)} differ in dimensions`);
  if (!local) return;
  if (local.length !== global.length)
    throw badInput(`the local size ${shown(local)} and the global size ${shown(global)} differ in dimensions`);
  if (required?.some((size, at) => size !== (local[at] ?? 1)))
    throw badInput(`the local size ${shown(local)} is not its reqd_work_group_size, ${shown(required)}`);
  if (product(local) > device.maxWorkGroupSize)
    throw badInput(
      `the local size ${shown(local)} is too large: a work-group of this kernel has at most ${device.maxWorkGroupSize} work-items on this device`,
    );
  if (local.some((size, at) => size > (device.maxWorkItemSizes[at] ?? 1)))
    throw badInput(
      `the local size ${shown(local)} is too large: the device's limits are ${shown(device.maxWorkItemSizes)}`,
    );
  const needs = isUneven(launch) && needsOfUnevenGroups(context);
  if (needs)
    throw badInput(`the local size ${shown(local)} does not divide the global size ${shown(global)}. ${needs}`);
}

const SIZE_STATUSES = [
  statusCodes.CL_OUT_OF_RESOURCES,
  statusCodes.CL_INVALID_WORK_GROUP_SIZE,
  statusCodes.CL_INVALID_WORK_ITEM_SIZE,
];

/** Why a driver would not enqueue a launch that `checkSizes` left to it, where its sizes tell. */
export function explainRefusal(launch: LaunchSizes, status: number): string | undefined {
  const { local, global, facts } = launch;
  if (!local || !SIZE_STATUSES.includes(status)) return undefined;
  const refused = `the driver refused the local size ${shown(local)} with ${describeStatus(status)}`;
  const items = product(local);
  const { registers, workGroupSize } = facts;
  if (items > workGroupSize) {
    const cause =
      registers && status === statusCodes.CL_OUT_OF_RESOURCES
        ? `At ${registers} registers each, ${items} work-items need ${registers * items} registers, which is too many for one group`
        : `${items} work-items of this kernel need more registers or other resources than one group can have`;
    return `${refused}. ${cause}. Use a smaller local size: the driver promises ${workGroupSize} work-items`;
  }
  if (isUneven(launch) && status === statusCodes.CL_INVALID_WORK_GROUP_SIZE)
    return `${refused}. It does not divide the global size ${shown(global)}, and this program allows no smaller last group`;
  return undefined;
}
