import { type Plan, type PlanContext, type PlannedBuffer, planRun } from "@clplay/experiment/plan";
import { type DeviceHint, describeHint, type Setup, type Size } from "@clplay/protocol";
import { baseName } from "@clplay/protocol/paths";
import { type Data, type DataFiles, DataPlaces } from "./data.ts";
import { type ExportedCode, type Recipe, recipeOf } from "./recipe.ts";

export interface ExportedRun {
  /** The name of the program's file, for the commands that run it and for its data files. */
  name: string;
  /** The name of the document's main file. */
  title: string;
  code: ExportedCode;
  /** A completed setup. */
  setup: Setup;
  steps: Size;
}

/** All that a program has to do, in no language yet. */
export interface Outline extends Pick<ExportedRun, "name" | "title"> {
  plan: Plan;
  context: PlanContext;
  recipe: Recipe;
  data: DataPlaces;
  /** The defines that sizes and arguments came from. It is whole once the launches have been written. */
  usedDefines: Set<string>;
}

export function outlineOf(run: ExportedRun, planContext: PlanContext, files?: DataFiles): Outline {
  const { name, title, code, setup, steps } = run;
  const usedDefines = new Set<string>();
  const scope = (define: string) => {
    const value = planContext.scope(define);
    if (value !== undefined) usedDefines.add(define);
    return value;
  };
  const context = { ...planContext, scope };
  const plan = planRun(setup, steps, context);
  return { name, title, plan, context, recipe: recipeOf(code), data: new DataPlaces(name, files), usedDefines };
}

/** A program's first lines, around those that say how to start it. Call it last, when all data has its place. */
export const introductionOf = ({ title, context: { device }, data }: Outline, means: string, usage: string[]) => [
  `Builds, runs and checks ${title} with ${means}.`,
  `Exported by clplay for ${device.name} (${device.platform}).`,
  "",
  ...usage,
  ...(data.listing.length > 0
    ? ["", "Keep its data beside it. These are the files, with their SHA-256:", ...data.listing]
    : []),
];

export const describeBuffer = ({ name, layout, count, shape }: PlannedBuffer) =>
  `${name} ${layout.type}[${shape?.join(" x ") ?? count}]`;

export const inputOf = ({ name, layout, count, fill }: PlannedBuffer): Data => ({
  name: `input_${name}`,
  layout,
  count,
  fill,
});

/** Where the document gives the values. */
export const expectedOf = ({ name, layout, count, fillExpected: fill }: PlannedBuffer): Data | undefined =>
  fill && { name: `expected_${name}`, layout, count, fill };

/** What a buffer is held against, in the words of `clplay run`. */
export function describeExpected(buffer: PlannedBuffer, { references }: Plan): string {
  const { file, device } = buffer.spec.expect ?? {};
  const kernel = references.get(buffer)?.at(-1)?.kernel;
  if (device) return describeHint(device);
  return kernel ? `the kernel ${kernel}` : file ? baseName(file) : "the expected values";
}

export const tolerancesOf = ({ spec: { expect } }: PlannedBuffer) =>
  (["abs", "rel", "ulp"] as const).flatMap((kind) => (expect?.[kind] ? [{ kind, amount: expect[kind] }] : []));

/** The devices that the whole run is done on too, each with the buffers that are held against it. */
export function otherDevicesOf({ buffers }: Plan): { hint: DeviceHint; checked: PlannedBuffer[] }[] {
  const byDevice = new Map<string, { hint: DeviceHint; checked: PlannedBuffer[] }>();
  for (const buffer of buffers) {
    const hint = buffer.spec.expect?.device;
    if (!hint) continue;
    const key = JSON.stringify([hint.platform, hint.name]);
    byDevice.set(key, { hint, checked: [...(byDevice.get(key)?.checked ?? []), buffer] });
  }
  return [...byDevice.values()];
}
